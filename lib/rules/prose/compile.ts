import { isLeadIn } from "../passages";
import type { Constraint, Passage } from "../types";
import { readAmounts, withLabel } from "./amounts";
import { listFrom, toClauses } from "./clauses";
import { compileCode } from "./code-blocks";
import { toConstraints } from "./constraints";
import { columnsOf, isConditional, isNearRule, leadOf, tokensOf, type Lead } from "./lead-ins";
import { mayHoldRule } from "./lexicon";
import { toPhrases } from "./phrases";
import { fromPlace, isBare, placeAbove, placesAround, placesIn } from "./places";
import { topicOf, topicOfRow, toSentences, withoutLabel } from "./sentences";
import { soften, temper } from "./temper";
import { FILLERS, FORCES, has, is, splitAt, type Token } from "./tokens";

/** Longer text is no rule, but a log or a data file. */
const MAX_PASSAGE = 100_000;
const MAX_LABEL = 400;

/** The constraints that one passage states in words. They only ever tighten. */
export function compileProse(passage: Passage, previous?: Passage): Constraint[] {
  if (passage.form === "header" || passage.text.length > MAX_PASSAGE) return [];
  const found = passage.form === "code" ? compileCode(passage) : compileText(passage, previous);
  const constraints = found.length > 0 && isConditional(passage) ? found.flatMap(soften) : found;
  const seen = new Set<string>();
  return constraints.filter((it) => seen.size < seen.add(JSON.stringify({ ...it, line: 0 })).size);
}

function compileText(passage: Passage, previous?: Passage): Constraint[] {
  const { file, form, parent, text } = passage;
  const isLed = (): boolean =>
    form === "row" && parent ? columnsOf(parent).some(Boolean) : leadOf(passage) !== undefined;
  const isLabelled = parent !== undefined && /\d/.test(text) && isNearRule(parent);
  if (!isLabelled && !mayHoldRule(text) && !isLed()) return [];
  const tokens = tokensOf(passage);
  const sentences = toSentences(tokens);
  const constraints = isLabelled ? labelledAmounts(passage, parent) : [];
  if (form === "row" && parent) {
    const leads = columnsOf(parent);
    for (const [index, cell] of splitAt(tokens, "cell").entries()) {
      constraints.push(...complete(leads[index], toSentences(cell)[0] ?? [], file));
    }
  } else if (form === "item" || form === "step" || topicOf(tokens).length >= tokens.length - 1) {
    constraints.push(...complete(leadOf(passage), sentences[0] ?? [], file));
  }

  // "For hotfixes, …" sets the scene for the whole passage.
  const hasSetting = /^(for|when|during|while)$/.test(tokens[0]?.text ?? "");
  let topic: Token[] = [];
  let places: Token[] = [];
  for (const [index, written] of sentences.entries()) {
    const next = sentences[index + 1] ?? [];
    const context = (): Token[] =>
      places.length > 0 ? places : placesAround(written, passage, previous);
    const amounts = readAmounts(written, { context, next, file });
    const sentence = fromPlace(written);
    const own = form === "row" ? topicOfRow(sentence) : topicOf(sentence);
    if (index === 0 && isBare(sentence)) topic = placeAbove(passage);
    const mayBan = own.length + topic.length > 0 || has(sentence, "literal", "act");
    const bans = (mayBan ? toClauses(sentence, own.length > 0 ? own : topic) : [])
      .flatMap((clause) => toPhrases(clause))
      .flatMap((phrase) => toConstraints(phrase, file))
      // "Never delete logs newer than a week" is the retention, and no ban besides.
      .filter(({ kind }) => amounts.length === 0 || !kind.startsWith("confirm_"));
    const isNarrowed = hasSetting || is(next[0], "exception");
    constraints.push(...amounts, ...(isNarrowed ? bans.flatMap(soften) : bans));
    // A place that was only mentioned is lost as soon as anything else is.
    topic = sentence === written || isBare(next) ? own : [];
    if (has(sentence, "literal")) places = sentence;
  }
  return temper(constraints, tokens);
}

/** A list item or a cell, read as the end of the sentence that its lead-in began. */
function complete(lead: Lead | undefined, sentence: Token[], file: string): Constraint[] {
  if (!lead) return [];
  const start = sentence.findIndex((it) => !is(it, ...FILLERS, ...FORCES));
  const words = withoutLabel(sentence.slice(start));
  const body = listFrom(words);
  const after = words.slice(body.length);
  // "`git status` is fine" and "Run `x` instead" say what to do.
  if (is(after[0], "permit", "waived")) return [];
  const force = has(after, "exception") ? "confirm" : lead.force;
  const phrases = toPhrases({ force, body, isLast: true }, lead.verbs);
  return phrases.flatMap((phrase) => toConstraints(phrase, file));
}

/** Bare figures, as in a column or a list under "Retention". */
function labelledAmounts(passage: Passage, parent: Passage): Constraint[] {
  const { form, file } = passage;
  if (!isLeadIn(parent) || parent.text.length > MAX_LABEL) return [];
  const [tokens, label] = [tokensOf(passage), tokensOf(parent)];
  const places = placesIn(tokens, file).slice(0, 2);
  const labels = form === "row" ? splitAt(label, "cell") : [label];
  return splitAt(tokens, "cell").flatMap((cell, index) => {
    const sentence = withLabel(toSentences(cell)[0] ?? [], labels[index] ?? []);
    return readAmounts(sentence, { context: () => places, next: [], file });
  });
}
