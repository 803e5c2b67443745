import { isLeadIn } from "../passages";
import type { Passage } from "../types";
import { toClauses, type Force } from "./clauses";
import { isProgram, mayHoldRule } from "./lexicon";
import { toPhrases } from "./phrases";
import { toSentences } from "./sentences";
import { FORCES, has, is, splitAt, toTokens, VERBS, type Token } from "./tokens";

/** A ban that is left for a list, a column or a code block to complete. */
export interface Lead {
  force: Force;
  verbs: Token[];
}

/** Null is a lead-in that says something else, and so shields what is below it. */
type Reading = Lead | null | undefined;

/** One sentence that introduces a list without a colon. */
const POINTS_DOWN = /^[^.。`/]{0,80}(\b(below|following)\b|以下|下列)[^.。`/]{0,80}[.。]?$/i;

const tokensByPassage = new WeakMap<Passage, Token[]>();
const readings = new WeakMap<Passage, Reading>();
const columns = new WeakMap<Passage, Reading[]>();
const nearRules = new WeakMap<Passage, boolean>();
const settings = new WeakMap<Passage, boolean>();

export function tokensOf(passage: Passage): Token[] {
  return remember(tokensByPassage, passage, () => toTokens(passage.text, passage.line));
}

/** Once a passage is compiled. Its tokens weigh more than all else that is kept of it. */
export function forgetTokens(passage: Passage): void {
  tokensByPassage.delete(passage);
}

/** The ban that the nearest heading or lead-in with a view of its own leaves open. */
export function leadOf({ parent }: Passage): Lead | undefined {
  if (!parent || !isNearRule(parent)) return undefined;
  const reading = remember(readings, parent, () => {
    const isLabel = parent.text.length < 80 && tokensOf(parent).length <= 4;
    if (!isLeadIn(parent) && !isLabel && !POINTS_DOWN.test(parent.text)) return null;
    const own = readLead(tokensOf(parent));
    return own === undefined ? leadOf(parent) : own;
  });
  return reading ?? undefined;
}

/** The ban of each column of a table. One above the table is about its first column. */
export function columnsOf(header: Passage): (Lead | undefined)[] {
  const found = remember(columns, header, () =>
    splitAt(tokensOf(header), "cell").map((cell, index) => {
      const own = readLead(cell);
      return own === undefined && index === 0 ? leadOf(header) : own;
    }),
  );
  return found.map((it) => it ?? undefined);
}

/** The one program that the nearest heading names, as in "Using kubectl". */
export function toolAbove({ parent }: Passage): string | undefined {
  if (parent?.form !== "heading") return parent && toolAbove(parent);
  const words = parent.text.toLowerCase().match(/[\w-]+/g) ?? [];
  const [tool, ...others] = new Set(words.filter(isProgram));
  return others.length === 0 ? tool : undefined;
}

/** Whether it stands under "When releasing" or "If a deploy fails:". */
export function isConditional({ parent }: Passage): boolean {
  if (!parent) return false;
  return remember(settings, parent, () => {
    const last = toSentences(tokensOf(parent)).at(-1) ?? [];
    return (isLeadIn(parent) && has(last, "condition", "exception")) || isConditional(parent);
  });
}

export function readLead(tokens: Token[]): Reading {
  const sentence = withoutPointers(toSentences(tokens).at(-1) ?? []);
  // "Dos and don'ts" introduces both.
  const isMixed =
    has(sentence, "permit", "need") &&
    !has(sentence, "consent", "intact") &&
    sentence[0]?.text !== "nothing";
  if (isMixed || (sentence[0]?.text === "do" && !has(sentence.slice(1, 2), "ban"))) return null;
  const clause = toClauses(sentence, []).findLast(({ isLast }) => isLast);
  if (!clause) {
    const hasView = has(sentence, "waived", "exception", "consent", ...FORCES, ...VERBS);
    return hasView || sentence.some(({ isQuoted }) => isQuoted) ? null : undefined;
  }
  const [phrase] = toPhrases(clause);
  if (!phrase || has(phrase.verbs, "act") || phrase.targets.some((it) => it.isQuoted)) return null;
  if (phrase.targets.length > 0 && !has(clause.body, "filler")) return null;
  return { force: phrase.force, verbs: phrase.verbs };
}

/** In "the two folders below", the count and the direction only point to the list. */
function withoutPointers(sentence: Token[]): Token[] {
  return sentence.filter((it, at) => {
    const isCount = is(it, "number") && has(sentence.slice(at + 1, at + 3), "contents");
    const isDirection = it.text === "below" && is(sentence[at - 1], "contents");
    return (
      !(isCount && !has(sentence, "unit", "atLeast", "atMost", "over", "recent")) && !isDirection
    );
  });
}

export function isNearRule(passage: Passage): boolean {
  const { text, parent } = passage;
  return remember(nearRules, passage, () => mayHoldRule(text) || (!!parent && isNearRule(parent)));
}

function remember<Value>(known: WeakMap<Passage, Value>, key: Passage, find: () => Value): Value {
  if (!known.has(key)) known.set(key, find());
  return known.get(key) as Value;
}
