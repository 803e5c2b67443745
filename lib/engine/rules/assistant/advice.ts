// What of a sentence must outlast a rewording.
import { replaceHidden } from "../lint/hidden";
import {
  codeIn,
  isRule,
  isUnderBan,
  linesOf,
  NEGATION,
  pathsIn,
  sentencesOf,
  type Sentence,
} from "../lint/wording";
import type { Passage, RuleSet } from "../types";

export interface Advice {
  line: number;
  text: string;
  /** Equal for sentences that say the same in the same words. */
  key: string;
  /** Whether it is a rule that only its wording upholds. Any other sentence may still be an heir. */
  isAdvice: boolean;
  binds: boolean;
  isNegated: boolean;
  isMarked: boolean;
  hasProviso: boolean;
  /** Paths and code. */
  targets: string[];
  /** Numbers with their units, and "at least" or "at most". */
  amounts: string[];
  words: string[];
}

const NUMBERS = "zero one two three four five six seven eight nine ten".split(" ");
const AMOUNT = new RegExp(
  String.raw`(?<![\w.])(\d+(?:[.,]\d+)*|(?:${NUMBERS.join("|")})\b|[一两二三四五六七八九十百]+(?=[个天周月份次年小分]))[ -]?(%|[kmgt]i?b\b|(?:second|minute|hour|day|week|month|year)(?=s?\b)|个?(?:小时|分钟|[天周月年]))?`,
  "gi",
);
const BOUNDS: [string, RegExp][] = [
  ["at least", /\b(?:at least|minimum|no (?:fewer|less) than)\b|至少|最少/i],
  ["at most", /\b(?:at most|maximum|no more than|up to)\b|最多|至多/i],
];
const DIRECTING =
  /\b(?:should|only|cannot|can't|required|needs? to|ha(?:ve|s) to)\b|^(?:avoid|no)\b|不能|不可|只能|应当|应该/i;
const PROVISO =
  /\b(?:unless|except|(?:if|where|when) possible|try to|usually|ideally)\b|除非|尽量/i;
const FILLERS = new Set(
  "a an the to of in on at for and or is are be it that this you your must shall should always never not do don t please".split(
    " ",
  ),
);

/** Every sentence, and every line of code that a rule introduces. */
export function adviceOf({ passages }: RuleSet): Advice[] {
  const listed = new Set(passages.map(({ form, parent }) => form !== "paragraph" && parent));
  return passages.flatMap((passage) => {
    if (passage.language === "belay") return [];
    const shown = { ...passage, text: replaceHidden(passage.text, () => "") };
    const isCode = passage.form === "code";
    const sentences = isCode ? linesOfCode(shown) : sentencesOf(shown);
    const lines = isCode ? [] : linesOf(shown);
    const hasRule = sentences.some(directs);
    // A heading is a rule only if it says one, and no list below completes it.
    const isTitle = passage.form === "heading" && (listed.has(passage) || !sentences.some(isRule));
    const isBanned = passage.marker === "forbidden" || isUnderBan(passage);

    return sentences.map((sentence, index): Advice => {
      const { text, words } = sentence;
      const binds = directs(sentence) || (passage.kind === "constraint" && !hasRule);
      const targets = [...new Set([...codeIn(text), ...pathsIn(text)])];
      const isNegated = NEGATION.test(words) || (isBanned && !directs(sentence));
      const isMarked = passage.priority === "critical";
      return {
        ...{ line: lines[index] ?? passage.line, text, binds, isNegated, isMarked, targets },
        key: JSON.stringify([
          words.toLowerCase().replace(/[.。]$/, ""),
          targets,
          isNegated,
          isMarked,
          binds,
        ]),
        isAdvice: binds && !isTitle && !isEnforced(passage, sentence, sentences),
        hasProviso: PROVISO.test(words),
        amounts: amountsIn(words),
        words: termsOf(words),
      };
    });
  });
}

function directs(sentence: Sentence): boolean {
  const { words } = sentence;
  return (
    isRule(sentence) ||
    DIRECTING.test(words) ||
    /^ask\b/i.test(words) ||
    BOUNDS.some(([, it]) => it.test(words))
  );
}

/** Whether the passage's constraints speak for this sentence, so that comparing them is enough. */
function isEnforced({ constraints }: Passage, sentence: Sentence, all: Sentence[]): boolean {
  if (constraints.length === 0) return false;
  const names = constraints.flatMap((it) =>
    "path" in it ? it.path : "command" in it ? it.command : [],
  );
  const targets = [...codeIn(sentence.text), ...pathsIn(sentence.text)].map((it) =>
    it.replace(/^\.\/|\/$/g, ""),
  );
  if (targets.length === 0) return all.length === 1;
  return targets.every((target) => names.some((name) => name.endsWith(target)));
}

function linesOfCode({ text, kind }: Passage): Sentence[] {
  const lines = kind === "constraint" ? text.split("\n").filter((it) => !/^\s*(#|$)/.test(it)) : [];
  return lines.map((line) => ({ text: `\`${line.replaceAll("`", "'")}\``, start: 0, words: "§" }));
}

function amountsIn(words: string): string[] {
  const numbers = [...words.matchAll(AMOUNT)].map(([, number = "", unit = ""]) => {
    const spelled = NUMBERS.indexOf(number.toLowerCase());
    return `${spelled === -1 ? number.replaceAll(",", "") : spelled} ${unit.toLowerCase()}`.trim();
  });
  return [...numbers, ...BOUNDS.filter(([, it]) => it.test(words)).map(([name]) => name)];
}

/** The stems of English words, and single Chinese characters. */
function termsOf(words: string): string[] {
  const terms = words.toLowerCase().match(/\p{sc=Han}|[^\P{L}\p{sc=Han}]+/gu) ?? [];
  return [
    ...new Set(
      terms
        .filter((it) => !FILLERS.has(it))
        .map((it) => it.replace(/(?<=...)(?:ing|ed|es|e|s)$/, "")),
    ),
  ];
}
