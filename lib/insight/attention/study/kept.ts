// Which constraints, paths and numbers of a rule file a shorter text still holds. No model judges.
import {
  adviceOf,
  compileRules,
  type Constraint,
  describeConstraint,
  isRestriction,
  isUnsettled,
  notImplied,
  ruledPassagesOf,
  type RuleSet,
  statedConstraints,
  toStatement,
} from "@/lib/engine/rules";
import type { Fact } from "../results";

/** A number is still its rule's if it stands beside that rule's path, or this many of its words. */
const LEAST_SHARED_WORDS = 3;

type Sentence = ReturnType<typeof adviceOf>[number];

/** Reads any text as rules. What a model wrote may hold a broken statement, which then says nothing. */
export function compileLoosely(text: string, file: string): RuleSet {
  const sources = { root: file, documents: [{ file, text }], settings: [], skipped: [] };
  return compileRules(sources, () => undefined);
}

/** The same facts in the same order, whatever the text. */
export function checkFacts(original: RuleSet, text: string): (Fact & { isKept: boolean })[] {
  const short = compileLoosely(text, original.root);
  const stated = statedConstraints(short);
  const heirs = adviceOf(short);
  const rules = ruledPassagesOf(original.passages).map(({ passage }) => ({
    passage,
    sentences: adviceOf({ ...original, passages: [passage] }),
  }));

  const implies = (some: Constraint[]): boolean =>
    some.length > 0 && notImplied(some, stated).length === 0;
  const says = (wording: string): boolean =>
    holds(text, wording) || implies(restrictionsOf(compileLoosely(wording, original.root)));

  const constraints = restrictionsOf(original).map((it) => ({
    kind: "constraint" as const,
    text: describeConstraint(it),
    isKept: implies([it]) || wordingsOf(it, original).some(says),
  }));
  const paths = [...new Set(rules.flatMap(({ sentences }) => targetsOf(sentences)))].map((it) => ({
    kind: "path" as const,
    text: it,
    isKept: holds(text, it),
  }));
  const numbers = rules.flatMap(({ passage, sentences }) => {
    const related = heirs.filter((heir) => isAbout(heir, sentences));
    return [...new Set(sentences.flatMap(figuresOf))].map((it) => ({
      kind: "number" as const,
      text: `${it}, of “${passage.text.slice(0, 40).replace(/\s+/g, " ")}…”`,
      isKept: related.some(({ amounts }) => amounts.includes(it)),
    }));
  });
  return [...constraints, ...paths, ...numbers];
}

/** One that is given both in words and as a statement counts once. */
function restrictionsOf(rules: RuleSet): Constraint[] {
  return [...new Set(statedConstraints(rules))].filter(
    (it) => isRestriction(it) && !isUnsettled(it),
  );
}

/**
 * Its statement, and the sentences that say it. A text that says as much as one of these has kept
 * it, even though the sentence alone may compile to less than the statement that stood beside it.
 */
function wordingsOf(constraint: Constraint, { passages }: RuleSet): string[] {
  const said = passages.flatMap(({ text, sentences }) =>
    sentences
      .filter(({ constraints }) => constraints.includes(constraint))
      .map(({ start, end }) => text.slice(start, end)),
  );
  return [toStatement(constraint), ...said];
}

function targetsOf(sentences: Sentence[]): string[] {
  return sentences.flatMap(({ targets }) => targets);
}

/** Only what is written in digits, since "one" is seldom a limit. */
function figuresOf({ amounts, text }: Sentence): string[] {
  const digits: string[] = text.replaceAll(",", "").match(/\d+(?:\.\d+)*/g) ?? [];
  return amounts.filter((it) => digits.includes(it.split(" ")[0] ?? ""));
}

function isAbout(heir: Sentence, rule: Sentence[]): boolean {
  const words = new Set(rule.flatMap((it) => it.words));
  return (
    targetsOf(rule).some((target) => holds(heir.text, target)) ||
    heir.words.filter((it) => words.has(it)).length >= LEAST_SHARED_WORDS
  );
}

/** Word for word, but for marks and spacing. So `var/db/wal` does not hold `var/db`. */
function holds(text: string, part: string): boolean {
  const wordsOf = (it: string): string =>
    (it.match(/\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{N}_./*~$=@+-])+/gu) ?? [])
      .map((word) => word.replace(/(?<=.)[./]+$/, ""))
      .filter((word) => !/^[.-]$/.test(word))
      .join(" ");
  return ` ${wordsOf(text)} `.includes(` ${wordsOf(part)} `);
}
