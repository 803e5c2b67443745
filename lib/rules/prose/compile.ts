import type { Constraint, Passage } from "../types";
import { placesIn, readAmounts } from "./amounts";
import { listFrom, toClauses } from "./clauses";
import { compileCode } from "./code-blocks";
import { toConstraints } from "./constraints";
import { columnsOf, isConditional, leadOf, tokensOf, type Lead } from "./lead-ins";
import { mayHoldRule } from "./lexicon";
import { toPhrases } from "./phrases";
import { topicOf, toSentences, withoutLabel } from "./sentences";
import { soften, temper } from "./temper";
import { FILLERS, FORCES, has, is, splitAt, type Token } from "./tokens";

/** Longer text is no rule, but a log or a data file. */
const MAX_PASSAGE = 100_000;

/** The constraints that one passage states in words. They only ever tighten. */
export function compileProse(passage: Passage): Constraint[] {
  if (passage.form === "header" || passage.text.length > MAX_PASSAGE) return [];
  const found = passage.form === "code" ? compileCode(passage) : compileText(passage);
  const constraints = found.length > 0 && isConditional(passage) ? found.flatMap(soften) : found;
  const seen = new Set<string>();
  return constraints.filter((it) => seen.size < seen.add(JSON.stringify({ ...it, line: 0 })).size);
}

function compileText(passage: Passage): Constraint[] {
  const { file, form, parent, text } = passage;
  const isLed = (): boolean =>
    form === "row" && parent ? columnsOf(parent).some(Boolean) : leadOf(passage) !== undefined;
  if (!mayHoldRule(text) && !isLed()) return [];
  const tokens = tokensOf(passage);
  const sentences = toSentences(tokens);
  const constraints: Constraint[] = [];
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
  for (const [index, sentence] of sentences.entries()) {
    const own = has(sentence, "literal") ? topicOf(sentence) : [];
    const amounts = readAmounts(
      sentence,
      () => (places.length > 0 ? places : above(passage)),
      file,
    );
    const mayBan = own.length + topic.length > 0 || has(sentence, "literal", "act");
    const bans = (mayBan ? toClauses(sentence, own.length > 0 ? own : topic) : [])
      .flatMap((clause) => toPhrases(clause))
      .flatMap((phrase) => toConstraints(phrase, file))
      // "Never delete logs newer than a week" is the retention, and no ban besides.
      .filter(({ kind }) => amounts.length === 0 || !kind.startsWith("confirm_"));
    const isNarrowed = hasSetting || is(sentences[index + 1]?.[0], "exception");
    constraints.push(...amounts, ...(isNarrowed ? bans.flatMap(soften) : bans));
    topic = own;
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

/** The words of the nearest lead-in or heading that names a place. */
function above({ parent, file }: Passage): Token[] {
  if (!parent) return [];
  const opening = tokensOf(parent).slice(0, 200);
  return placesIn(opening, file).length > 0 ? opening : above(parent);
}
