import type { Constraint, Passage } from "../types";
import { readEffectBans } from "./effects";
import { readAmounts } from "./amounts";
import { listFrom, toClauses } from "./clauses";
import { compileCode } from "./code-blocks";
import { toConstraints } from "./constraints";
import { compileLabelled } from "./labels";
import {
  columnsOf,
  isConditional,
  isNearRule,
  leadOf,
  tokensOf,
  toolAbove,
  type Lead,
} from "./lead-ins";
import { isProgram, isSubcommand, mayHoldRule } from "./lexicon";
import { paraphrase, type Setting } from "./paraphrase";
import { toPhrases } from "./phrases";
import {
  folderMeantBy,
  fromPlace,
  isBare,
  isSameThing,
  placeAbove,
  placeBefore,
  placesAround,
} from "./places";
import { mayRequire } from "./requirements";
import { topicOf, topicOfRow, toSentences, withoutLabel } from "./sentences";
import { soften, temper } from "./temper";
import { FILLERS, FORCES, has, is, splitAt, type Token } from "./tokens";

/** Longer text is no rule, but a log or a data file. */
const MAX_PASSAGE = 100_000;
/** Japanese shares characters with Chinese, and the grammar would misread them. */
const KANA = /^[\u3040-\u30ff]/;

/** A sentence as the grammar read it. */
export interface Compiled {
  words: Token[];
  /** Those of the words that a ban, or a call for approval, is about. */
  governed: Token[];
  constraints: Constraint[];
  /** The constraints are known to express every word. */
  isWhole?: boolean;
}

/** What a passage is read against, beyond what introduces it. */
interface Neighbours {
  previous?: Passage;
  permitted?: Setting["permitted"];
  /** Whether the rules speak of `--force-with-lease` by name, and so not when they say "force-push". */
  namesLease?: boolean;
  /** The names of those that the statements define. */
  environments?: string[];
}

/** The constraints that one passage states in words. They only ever tighten. */
export function compileProse(passage: Passage): Constraint[] {
  return constraintsOf(compileSentences(passage));
}

/** The same by sentence. A constraint that is said twice is one object. */
export function compileSentences(passage: Passage, neighbours: Neighbours = {}): Compiled[] {
  if (passage.form === "header" || passage.text.length > MAX_PASSAGE) return [];
  const sentences =
    passage.form === "code"
      ? [{ words: [], governed: [], constraints: compileCode(passage) }]
      : compileText(passage, neighbours);
  const firsts = new Map<string, Constraint>();
  const firstOf = (rule: Constraint): Constraint => {
    const key = JSON.stringify({ ...rule, line: 0 });
    if (!firsts.has(key)) firsts.set(key, rule);
    return firsts.get(key) ?? rule;
  };
  for (const sentence of sentences.filter(({ constraints }) => constraints.length > 0)) {
    const found = isConditional(passage)
      ? sentence.constraints.flatMap(soften)
      : sentence.constraints;
    const isInWords = !neighbours.namesLease && !passage.text.includes("--force");
    sentence.constraints = (isInWords ? found.flatMap(withLease) : found).map(firstOf);
  }
  return sentences;
}

function withLease(rule: Constraint): Constraint[] {
  if (!("command" in rule && /^git push --force( |$)/.test(rule.command))) return [rule];
  return [rule, { ...rule, command: rule.command.replace("--force", "--force-with-lease") }];
}

/** Only where it names a subcommand that changes things: a ban on a read means every form of it. */
export function spareHarmlessForms(rule: Constraint): void {
  if (rule.kind !== "forbid" && rule.kind !== "confirm") return;
  const [program = "", subcommand = ""] = rule.command.split(" ");
  if (isProgram(program) && isSubcommand(subcommand)) rule.sparesHarmless = true;
}

export function constraintsOf(sentences: Pick<Compiled, "constraints">[]): Constraint[] {
  return [...new Set(sentences.flatMap(({ constraints }) => constraints))];
}

function compileText(passage: Passage, neighbours: Neighbours): Compiled[] {
  const { previous, permitted = [], environments = [] } = neighbours;
  const { file, form, parent, text } = passage;
  const isLed = (): boolean =>
    form === "row" && parent ? columnsOf(parent).some(Boolean) : leadOf(passage) !== undefined;
  const isLabelled =
    parent !== undefined && (form === "row" || (/[\d/]/.test(text) && isNearRule(parent)));
  if (!isLabelled && !mayHoldRule(text) && !mayRequire(text) && !isLed()) return [];
  const tokens = tokensOf(passage);
  if (tokens.some((it) => is(it, "unknown") && KANA.test(it.text))) return [];
  const tool = toolAbove(passage);
  const reword = (sentence: Token[]): Token[] => paraphrase(sentence, { file, permitted, tool });
  const sentences = toSentences(tokens).map(reword);

  // "For hotfixes, …" sets the scene for the whole passage.
  const hasSetting = /^(for|when|during|while)$/.test(tokens[0]?.text ?? "");
  let topic: Token[] = [];
  let places: Token[] = [];
  let isLimited = false;
  const compiled = sentences.map((written, index): Compiled => {
    const next = sentences[index + 1] ?? [];
    const context = (): Token[] =>
      places.length === 0
        ? placesAround(written, passage, previous)
        : isSameThing(written, places, isLimited)
          ? places
          : [];
    const amounts = readAmounts(written, { context, next, file });
    const sentence = fromPlace(written);
    const own = form === "row" ? topicOfRow(sentence) : topicOf(sentence);
    if (index === 0 && isBare(sentence))
      topic = placeBefore(sentence, passage, previous) ?? placeAbove(passage);
    const mayBan = own.length + topic.length > 0 || has(sentence, "literal", "act");
    const clauses = mayBan ? toClauses(sentence, own.length > 0 ? own : topic) : [];
    const read = clauses.map((clause) =>
      toPhrases(clause).flatMap((it) => toConstraints(it, file)),
    );
    const bans = beside(amounts, read.flat());
    const isNarrowed = hasSetting || is(next[0], "exception");
    // A place that was only mentioned is lost as soon as anything else is.
    topic = sentence === written || isBare(next) ? own : [];
    if (topic.length === 0 && isBare(next)) topic = folderMeantBy(next, written, file);
    if (has(sentence, "literal")) [places, isLimited] = [written, amounts.length > 0];
    const said = text.slice(written[0]?.start, written.at(-1)?.end);
    const byEffect = readEffectBans(
      said,
      { file, line: written[0]?.line ?? passage.line },
      environments,
    );
    // Where it is all understood, the grammar need not ask out of doubt, nor ban all of a statement.
    const isNeedless = (it: Constraint): boolean =>
      it.kind.startsWith("confirm") || ("command" in it && /^(update|delete)\b/i.test(it.command));
    const sure = byEffect?.isWhole ? bans.filter((it) => !isNeedless(it)) : bans;
    const all = [...sure, ...(byEffect?.constraints ?? [])];
    return {
      isWhole: byEffect?.isWhole && !isNarrowed,
      words: written,
      governed: clauses.flatMap(({ body }, at) =>
        read[at]?.length || amounts.length > 0 ? body : [],
      ),
      constraints: [...amounts, ...(isNarrowed ? all.flatMap(soften) : all)],
    };
  });

  const [first] = compiled;
  const labelled = isLabelled ? compileLabelled(passage) : [];
  for (const { governed, constraints } of completions(passage, reword)) {
    first?.governed.push(...governed);
    first?.constraints.unshift(...(form === "row" ? constraints : beside(labelled, constraints)));
  }
  first?.constraints.unshift(...labelled);
  const all = constraintsOf(compiled);
  if (all.length === 0) return compiled;
  const ease = temper(all, tokens);
  return compiled.map((it) => ({ ...it, constraints: it.constraints.flatMap(ease) }));
}

/** "Never delete logs newer than a week" is the retention, and no ban besides. */
function beside(amounts: Constraint[], bans: Constraint[]): Constraint[] {
  return bans.filter(({ kind }) => amounts.length === 0 || !kind.startsWith("confirm_"));
}

/** A list item, or each cell of a row, read as the end of a sentence that was begun above it. */
function completions(passage: Passage, reword: (sentence: Token[]) => Token[]): Compiled[] {
  const { file, form, parent } = passage;
  const tokens = tokensOf(passage);
  const read = (lead: Lead | undefined, words: Token[]): Compiled[] =>
    lead ? complete(lead, reword(toSentences(words)[0] ?? []), file) : [];
  if (form === "row" && parent) {
    const leads = columnsOf(parent);
    return splitAt(tokens, "cell").flatMap((cell, index) => read(leads[index], cell));
  }
  const isListed =
    form === "item" || form === "step" || topicOf(tokens).length >= tokens.length - 1;
  return isListed ? read(leadOf(passage), tokens) : [];
}

function complete(lead: Lead, sentence: Token[], file: string): Compiled[] {
  const start = sentence.findIndex((it) => is(it, "harmful") || !is(it, ...FILLERS, ...FORCES));
  const words = withoutLabel(sentence.slice(start));
  const body = listFrom(words);
  const after = words.slice(body.length);
  // "`git status` is fine" and "Run `x` instead" say what to do.
  if (is(after[0], "permit", "waived")) return [];
  const force = has(after, "exception") ? "confirm" : lead.force;
  const phrases = toPhrases({ force, body, isLast: true }, lead.verbs);
  return [{ words, governed: body, constraints: phrases.flatMap((it) => toConstraints(it, file)) }];
}
