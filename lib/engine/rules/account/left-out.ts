// The words of a compiled sentence that its constraints do not express.
import { oneLine } from "@/lib/base";
import { toClauses } from "../prose/clauses";
import { leadOf, tokensOf } from "../prose/lead-ins";
import type { Role } from "../prose/lexicon";
import { toSentences } from "../prose/sentences";
import { FILLERS, FORCES, has, is, splitAt, type Token, VERBS } from "../prose/tokens";
import type { Constraint, Passage } from "../types";
import { explains, isHarmless } from "./harmless";
import { gistOf, type Mention } from "./names";
import type { Part } from "./parts";
import {
  directs,
  type Gist,
  hasFigure,
  hasForeignLetters,
  isPlainWord,
  speaksOfChange,
  statesLimit,
} from "./signs";
import { Uses } from "./uses";

export interface Omission {
  /** As written. */
  words: string[];
  /** The things that are only offered, as in "use `pnpm` instead". */
  offered: Mention[];
}

/** The words between two commas, "and"s or longer pauses. */
interface Piece {
  tokens: Token[];
  gist: Gist;
  named: Mention[];
  /** Whether a ban, or a call for approval, is about it. */
  isGoverned: boolean;
  /** Whether its clause follows "because" or goes before "so". */
  isReason: boolean;
  /** Whether it is a few words in brackets, which say what a thing is. */
  isGloss: boolean;
}

const PAUSES: Role[] = ["break", "colon", "open", "close", "cell", "end"];
const JOINERS: Role[] = ["comma", "and", "or"];
const NARROWING: Role[] = [
  "unknown",
  "condition",
  "exception",
  "before",
  "number",
  "unit",
  "recent",
];
/** A piece with nothing else, such as "at most" or "ask first", is part of the rule itself. */
const OWN_WORDS: Role[] = [
  ...(["atMost", "atLeast", "keep", "need", "consent", "only", "intact", "permit"] as const),
  ...(["place", "delete", "sealed", "banned", "no"] as const),
  ...FILLERS,
];
const QUALIFIER =
  /^(oldest|first|earliest|per|each|every|daily|weekly|monthly|yearly|total|每|各)$/;
const GIVES_REASON = /^(because|since|as|which|otherwise|even|因 为|否 则|以 免|即 使)$/;
const DRAWS_CONCLUSION = /^(so|所 以)$/;
const ALTERNATIVE = /\binstead\b(?! of)|^whatever\b|改用|请用|请使用/;
/** These leave some changes to a path free, so it matters whether the sentence says more. */
const LEAVES_ROOM = /^keep|^limit|_delete$|_write$/;

/** `inForce` are the part's constraints, with a statement in the place of each that it repeats. */
export function omissionOf(part: Part, inForce: Constraint[]): Omission {
  const { passage, constraints } = part;
  const tokens = tokensIn(part);
  const uses = new Uses(constraints);
  // Where a block repeats the sentence, its author has said which part of it is the rule.
  const isStrict = inForce.some((it) => constraints.includes(it) && LEAVES_ROOM.test(it.kind));
  const denies = constraints.some(({ kind }) => /^(forbid|protect)/.test(kind));
  const offered: Mention[] = [];

  const left = piecesOf(part, tokens).flatMap((piece): Token[][] => {
    const { tokens: words, gist, named, isGoverned } = piece;
    const isSaid = (it: Token, at: number): boolean => uses.word(it, words[at + 1]);
    const isCompiled = named.some(({ name }) => uses.name(name)) || words.some(isSaid);
    if (!isGoverned && !isCompiled && (isHarmless(gist, true) || ALTERNATIVE.test(gist))) {
      offered.push(...named);
      return [];
    }
    if (hasUnused(piece, uses)) {
      const rest = words.slice(words.findLastIndex(isSaid) + 1);
      return [rest.length > 0 ? rest : words];
    }
    if (isCompiled && isStrict && uses.hasAmounts)
      return hasForeignLetters(gist) ? [words] : qualifiers(words, uses);
    // In "never delete or rotate `/var/log`", one verb is not known.
    if (isCompiled)
      return isGoverned && denies ? words.filter((it) => is(it, "unknown")).map((it) => [it]) : [];
    // In "never touch `/etc` or the firewall", the second is one more thing that is banned.
    if (isGoverned)
      return has(words, "unknown", "act", "literal", "resource") || isOwnThing(words)
        ? [words]
        : [];
    return mayAddRule(piece, isStrict && !isDescribedAbove(passage, piece)) ? [words] : [];
  });

  const own = [...narrowings(tokens, part, inForce), ...left].map((it) => quoted(passage, it));
  const all = [...new Set([...leftAbove(passage), ...own])];
  const isRepeated = (it: string): boolean =>
    all.some((other) => other !== it && other.includes(it));
  return { words: all.filter((it) => !isRepeated(it)), offered };
}

/** All its words, also those in brackets, with the meanings that the grammar gave them. */
function tokensIn({ passage, start, end, compiled }: Part): Token[] {
  const keyOf = (it: Token): string => `${it.start} ${it.text[0]?.toLowerCase()}`;
  const read = new Map(compiled.flatMap(({ words }) => words.map((it) => [keyOf(it), it])));
  return tokensOf(passage)
    .filter((it) => it.start >= start && it.start < end)
    .map((it) => (is(it, "unknown") ? (read.get(keyOf(it)) ?? it) : it));
}

function piecesOf({ text, mentions, compiled }: Part, all: Token[]): Piece[] {
  const governed = new Set(compiled.flatMap((it) => it.governed.map(({ start }) => start)));
  const pauses = all.filter((it) => is(it, ...PAUSES));
  return splitAt(all, ...PAUSES).flatMap((clause, index) => {
    const isReason =
      GIVES_REASON.test(pauses[index - 1]?.text ?? "") ||
      DRAWS_CONCLUSION.test(pauses[index]?.text ?? "");
    const isGloss = is(pauses[index - 1], "open") && clause.length <= 4;
    return splitAt(clause, ...JOINERS).flatMap((tokens): Piece | [] => {
      const [first, last] = [tokens[0], tokens.at(-1)];
      if (!first || !last) return [];
      const named = mentions.filter((it) => it.start < last.end && first.start < it.end);
      const isGoverned = tokens.some(({ start }) => governed.has(start));
      return {
        tokens,
        named,
        isGoverned,
        isReason,
        isGloss,
        gist: gistOf(text, named, first.start, last.end),
      };
    });
  });
}

/** Whether it has a name or a figure that no constraint has. */
function hasUnused({ tokens, named, gist }: Piece, uses: Uses): boolean {
  // A command in backticks is also a mention of each path in it.
  const used = new Set(named.filter(({ name }) => uses.name(name)).map(({ start }) => start));
  if (named.some(({ start, isWord }) => !used.has(start) && !isWord)) return true;
  return (
    hasFigure(gist) && tokens.some((it, at) => is(it, "number") && !uses.word(it, tokens[at + 1]))
  );
}

/** "The data folder", where a bare "folders" only goes on about the same thing. */
function isOwnThing(words: Token[]): boolean {
  return words[0]?.text === "the" && has(words, "contents", "copies");
}

/** The words with which an amount means something else: "2 for each customer", "the oldest 2". */
function qualifiers(words: Token[], uses: Uses): Token[][] {
  const figure = words.findIndex((it, at) => is(it, "number") && uses.word(it, words[at + 1]));
  const isCount = figure !== -1 && !is(words[figure + 1], "unit");
  const at = words.findIndex((it, index) => {
    if (QUALIFIER.test(it.text.toLowerCase()))
      return !/^(command|run|clean|time|删|清)/.test(words[index + 1]?.text ?? "");
    const isAfter = figure !== -1 && index > figure && /^[a-z]/.test(it.text);
    // "2 verified backups" are only some of them, and "14 days after it closes" start later.
    const picksSome =
      isCount && index === figure + 1 && is(it, "unknown") && is(words[index + 1], "copies");
    return (
      isAfter &&
      (picksSome
        ? !isPlainWord(it.text.toLowerCase())
        : is(it, "condition") && !has(words.slice(index), "delete"))
    );
  });
  if (at === -1) return [];
  const end = words.findIndex((it, index) => index > at + 1 && is(it, "place", "literal"));
  return [words.slice(at, end === -1 ? undefined : end)];
}

function mayAddRule({ tokens, gist, isReason, isGloss }: Piece, isStrict: boolean): boolean {
  if (hasForeignLetters(gist)) return true;
  if (gist === "yes" || tokens.every((it) => is(it, ...OWN_WORDS))) return false;
  if (isReason) return statesLimit(gist);
  if (directs(gist) || (speaksOfChange(gist) && has(tokens, "condition"))) return true;
  return isStrict && !isGloss && !explains(gist);
}

/** Whether it stands in a column such as "Written by" or "Purpose". */
function isDescribedAbove({ form, text, parent }: Passage, { tokens: [first] }: Piece): boolean {
  const column = text.slice(0, first?.start).split(" | ").length - 1;
  const title = form === "row" ? parent?.text.split(" | ")[column] : undefined;
  return !!title && !/note|comment/i.test(title) && isHarmless(gistOf(title, []));
}

/** The words because of which a ban only asks, such as "in production". */
function narrowings(tokens: Token[], { compiled }: Part, inForce: Constraint[]): Token[][] {
  // A bare file name is denied beside the rule file, and only asks in other folders.
  const isElsewhere = (it: Constraint): boolean =>
    "path" in it && /\/\*\*\/[^*/]+$/.test(it.path) && inForce.length > 1;
  const asks = inForce.some((it) => it.kind.startsWith("confirm") && !isElsewhere(it));
  const ban = tokens.find((it) => is(it, ...FORCES));
  if (!asks || !ban || has(tokens, "consent")) return [];

  const end = compiled.flatMap(({ governed }) => governed).at(-1)?.end ?? Infinity;
  const stretches = splitAt(
    tokens.filter((it) => it.end <= end),
    ...PAUSES,
    ...JOINERS,
    ...FORCES,
    ...VERBS,
  );
  const found = stretches.flatMap((words) => {
    const at = words.findIndex((it) => is(it, ...NARROWING));
    const lead = words.findLastIndex((it, index) => index < at && !is(it, ...FILLERS));
    return at === -1 ? [] : [words.slice(is(words[lead], "place", "with") ? lead : at)];
  });
  return found.length > 0 ? found : [[ban]];
}

/** What the lead-in bans besides, as "read" in "Never read or change these:". */
function leftAbove(passage: Passage): string[] {
  const { parent, form } = passage;
  if (!parent || form === "row" || !leadOf(passage)) return [];
  const clause = toClauses(toSentences(tokensOf(parent)).at(-1) ?? [], []).at(-1);
  return splitAt(clause?.body ?? [], ...JOINERS)
    .filter(([first]) => is(first, "unknown"))
    .map((it) => quoted(parent, it.slice(0, 1)));
}

function quoted({ text }: Passage, tokens: Token[]): string {
  const [first] = tokens.length > 1 && is(tokens[0], "ban") ? tokens.slice(1) : tokens;
  return oneLine(text.slice(first?.start, tokens.at(-1)?.end)).replace(/[.。]$|\*\*/g, "");
}
