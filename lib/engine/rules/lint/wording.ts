// How rules are worded, in English and Chinese. What the guard enforces is decided in ../prose.
import { oneLine } from "@/lib/base";
import { isLeadIn, plain } from "../passages";
import type { Passage } from "../types";

export interface Sentence {
  /** As written. */
  text: string;
  /** Where it starts in the passage's text. */
  start: number;
  /** On one line, in plain characters, without emphasis or markers, and with `§` for each piece of code. */
  words: string;
}

export const MARKER =
  /!(?:critical|danger|caution|important|warning)\b|[[【](?:must|forbidden|必读|必须|禁止|常规|扩展)[\]】](?!\()/gi;
const CODE = /`[^`]+`/g;
const END = /(?<!\b(?:e\.g|i\.e|etc|vs))[.!?][*_"”)]{0,3}\s+|[。！？][*_”）]{0,3}\s*/g;

/** "It never runs" and "jobs do not retry" describe, and "never run" and "do not retry" direct. */
const NEVER = String.raw`(?<!\b(?:is|are|was|were|has|have|had|will|would|can|it|they|that|which) )never(?! (?:\w+(?:[^su\W]s|[^e\W]ed)|hesitate)\b)`;
const DO_NOT = String.raw`(?<=^|[^\w\s] ?|\b(?:you|please|and|but|so|then|agents?) )(?:do not|don't)(?! (?:need|have to|hesitate|forget|worry)\b)`;
export const BAN = new RegExp(
  String.raw`\b(?:${NEVER}|${DO_NOT}|(?:must|shall|should) not|mustn't|shouldn't|you may not|forbidden|prohibited|not (?:allowed|permitted))\b|禁止|严禁|不得|不要(?!求)|不准(?![确备])|不允许|切勿|请勿|绝不`,
  "i",
);
export const DUTY =
  /\b(?:must|shall|(?<!\b(?:is|are|not|will|it) )always(?! \w+[^su\W]s\b))\b|必须|务必|一定要/i;
/** Wider than `BAN`: any sign that a thing is not simply recommended. */
export const NEGATION =
  /\b(?:not?|never|cannot|none|nothing|nor|avoid|forbidden|prohibited|banned)\b|n't\b|[禁勿不别]|避免|[❌✗✘🚫⛔]/iu;
/** Leaves the matter to a person. */
export const ASKING =
  /\b(?:ask\w*|approv\w+|confirm\w*|permission|consent|unless|explicit\w*|sign-?off)\b|审批|批准|确认|同意|询问|除非|授权/i;
const INVITING =
  /\b(?:(?:always|must|you (?:may|can)(?: safely)?|feel free to|(?:safe|fine|ok|okay) to) (?:run|use|delete|remove|clear|clean|empty|purge)|(?:may|can) be (?:safely )?(?:deleted|removed|cleared|emptied))\b|(?:可以|允许|必须|务必)(?:随时|直接|安全地?)?(?:运行|执行|使用|删除|清理|清空)/i;
const CONTRAST = /\b(?:instead of|rather than|except|over|replac\w+)\b|代替|替代|而非|除了/i;

/** A code block has none. */
export const sentencesOf = once((passage): Sentence[] =>
  passage.form === "code" ? [] : split(passage.text),
);

/** Works a thing out once for each passage, as one lead-in may introduce thousands of items. */
export function once<Result>(
  work: (passage: Passage) => Result,
  known: WeakMap<Passage, Result> = new WeakMap(),
): (passage: Passage) => Result {
  return (passage) => {
    if (!known.has(passage)) known.set(passage, work(passage));
    return known.get(passage) as Result;
  };
}

export function wordsOf(passage: Passage): string {
  return sentencesOf(passage)
    .map(({ words }) => words)
    .join(" ");
}

export function isRule({ words }: Sentence): boolean {
  return BAN.test(words) || DUTY.test(words);
}

/** Whether it plainly tells or lets the reader run or delete what it names. */
export function isInvitation(sentence: Sentence): boolean {
  return INVITING.test(sentence.words) && isUnreserved(sentence);
}

/** Whether nothing in it speaks against what it names. */
export function isUnreserved({ words }: Sentence): boolean {
  return ![NEGATION, ASKING, CONTRAST].some((it) => it.test(words));
}

/** The lead-ins, table header and heading that the passage completes, nearest first. */
export function leadInsOf({ parent }: Passage): Passage[] {
  return parent ? leadInsFrom(parent) : [];
}

const leadInsFrom = once((it): Passage[] =>
  it.form === "heading" ? [it] : [...(isLeadIn(it) ? [it] : []), ...leadInsOf(it)],
);

/** Whether it is one of the things that "Never run:" or a `[forbidden]` heading introduces. */
export function isUnderBan(passage: Passage): boolean {
  return leadInsOf(passage).some(endsInBan);
}

const endsInBan = once(
  (it) => it.marker === "forbidden" || BAN.test(sentencesOf(it).at(-1)?.words ?? ""),
);

export function codeIn(text: string): string[] {
  return (text.match(CODE) ?? []).map((code) => oneLine(code.slice(1, -1)));
}

/** In code or bare. A bare one must be absolute, or "and/or" would be a path. */
export function pathsIn(text: string): string[] {
  const bare = plain(text.replace(CODE, "§")).match(/(?<![\w.:/<~*)\]§-])\/[\w.*][\w.*/@+-]*/g);
  const quoted = codeIn(text).filter((code) => /^[^\s:$<~@(=]+$/.test(code) && /[/.]/.test(code));
  return [...quoted, ...(bare ?? []).map((path) => path.replace(/\.$/, ""))];
}

/** The line on which each sentence starts. */
export function linesOf(passage: Passage): number[] {
  let [line, from] = [passage.line, 0];
  return sentencesOf(passage).map(({ start }) => {
    line += passage.text.slice(from, start).split("\n").length - 1;
    from = start;
    return line;
  });
}

export function isChinese(text: string): boolean {
  return /\p{Script=Han}/u.test(text);
}

export function startsOfSentences(text: string): number[] {
  const ends = [...hideCode(text).matchAll(END)].map((end) => end.index + end[0].length);
  return [0, ...ends.filter((it) => it < text.length)];
}

function hideCode(text: string): string {
  return text.replace(CODE, (code) => "§".repeat(code.length));
}

function split(text: string): Sentence[] {
  const outsideCode = hideCode(text);
  const starts = startsOfSentences(text);
  const ends = starts.slice(1);
  return starts.flatMap((start, index) => {
    const written = text.slice(start, ends[index]).trimEnd();
    const words = plain(outsideCode.slice(start, ends[index]).replace(/§+/g, "§"))
      .replace(MARKER, "")
      .replace(/\]\([^()\s]*\)|\*+|(?<!\w)_+|_(?![^\W_])/g, "")
      .trim();
    return written === "" ? [] : { text: written, start, words };
  });
}
