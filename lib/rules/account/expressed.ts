// Finds the statement that says what a sentence says, so that the sentence needs no settling.
import { posix } from "node:path";
import { groupBy } from "@/lib/group-by";
import { escapeGlob, hasGlob, textMatcher } from "@/lib/shell/glob";
import { isWithin, nameOf } from "@/lib/shell/paths";
import { DAY_MS } from "@/lib/time";
import { coverOf, PathIndex } from "../graph/paths";
import { toTokens } from "../prose/tokens";
import type { Constraint } from "../types";
import { wordsOf, type Gist } from "./signs";

/** German, French, Spanish, Portuguese, Italian, Dutch and Russian. "One" is mostly an article. */
const NUMERALS: [number, string][] = [
  [2, "zwei|deux|dos|dois|duas|due|twee|два|две|двух"],
  [3, "drei|trois|tres|três|tre|drie|три|трёх|трех"],
  [4, "vier|quatre|cuatro|quatro|quattro|четыре|четырёх"],
  [5, "fünf|cinq|cinco|cinque|vijf|пять|пяти"],
  [7, "sieben|sept|siete|sete|sette|zeven|семь|семи"],
  [10, "zehn|dix|diez|dez|dieci|tien|десять|десяти"],
  [14, "vierzehn|quatorze|catorce|quattordici|veertien|четырнадцать"],
  [30, "dreißig|trente|treinta|trinta|trenta|dertig|тридцать"],
];

/** Whether the constraint leaves no permission on the thing, whatever a sentence says about it. */
export function settles(rule: Constraint, name: string, file: string): boolean {
  switch (rule.kind) {
    case "protect":
    case "confirm_change":
      return mayBePath(name) && coverOf(rule.path)(patternOf(name, file));
    case "forbid":
    case "confirm":
      return `${name} `.startsWith(`${rule.command.replace(/^\* /, "")} `);
    case "protect_named":
      return textMatcher(rule.name.toLowerCase()).test(name.toLowerCase());
    default:
      return false;
  }
}

/** Gives a test of whether any of the constraints settles a name, which does not try them all. */
export function settledBy(constraints: Constraint[]): (name: string, file: string) => boolean {
  let byPath: PathIndex | undefined;
  const sealed = constraints.flatMap((it) =>
    it.kind === "protect" || it.kind === "confirm_change" ? it.path : [],
  );
  const byFirstWord = groupBy(constraints, (it) => {
    return "command" in it ? it.command.replace(/^\* /, "").split(" ", 1)[0] : it.kind;
  });
  return (name, file) => {
    const others = [name.split(" ", 1)[0], "protect_named"].flatMap(
      (it) => byFirstWord.get(it) ?? [],
    );
    if (others.some((it) => settles(it, name, file))) return true;
    return (
      mayBePath(name) &&
      (byPath ??= new PathIndex(sealed)).covering(patternOf(name, file)).length > 0
    );
  };
}

/** Whether the statement is about the thing, and has the figures that the sentence has. */
export function expresses(statement: Constraint, name: string, gist: Gist, file: string): boolean {
  return (
    isAbout(statement, name, file) && (settles(statement, name, file) || agrees(statement, gist))
  );
}

/** Whether the sentence has the last word of what the statement names, as "the uploads" has of `/srv/uploads`. */
export function speaksOf(statement: Constraint, gist: Gist): boolean {
  const [word] = wordsOf(nameOf(subjectOf(statement) ?? "").toLowerCase()).slice(-1);
  return (
    word !== undefined &&
    wordsOf(gist).some((it) => it.replace(/s$/, "") === word.replace(/s$/, "")) &&
    agrees(statement, gist)
  );
}

function isAbout(statement: Constraint, name: string, file: string): boolean {
  const subject = subjectOf(statement);
  if (subject === undefined) return false;
  const about = statement.kind === "only" ? statement.scope : statement;
  if (about === "anything" || !("path" in about))
    return ` ${subject} `.includes(` ${name} `) || `${name} `.startsWith(`${subject} `);
  const pattern = patternOf(name, file);
  const picksFiles = isWithin(subject, pattern) && hasGlob(subject.slice(pattern.length));
  // A count over a wider path can be met by other files.
  return (
    picksFiles ||
    subject === pattern ||
    (statement.kind !== "keep_count" && coverOf(subject)(pattern))
  );
}

function subjectOf(statement: Constraint): string | undefined {
  const about = statement.kind === "only" ? statement.scope : statement;
  if (about === "anything") return undefined;
  if ("path" in about) return about.path;
  if ("command" in about) return about.command;
  return "store" in about ? about.store : "resource" in about ? about.name : undefined;
}

/** Every figure in digits is the statement's, and a statement's own figure is in the sentence. */
function agrees(statement: Constraint, gist: Gist): boolean {
  if (statement.kind === "only") return true;
  const wanted = figuresOf(statement);
  const digits = (gist.match(/\d+(?:[.,]\d+)?/g) ?? []).map((it) => Number(it.replace(",", ".")));
  if (!digits.every((it) => wanted.includes(it))) return false;
  return (
    wanted.length === 0 || digits.length > 0 || spelledIn(gist).some((it) => wanted.includes(it))
  );
}

/** In each unit that a sentence may give it in. */
function figuresOf(statement: Constraint): number[] {
  const days = "ageMs" in statement && statement.ageMs ? [statement.ageMs / DAY_MS] : [];
  const bytes = "maxBytes" in statement ? [statement.maxBytes] : [];
  return [
    ...("atLeast" in statement && statement.atLeast ? [statement.atLeast] : []),
    ...days.flatMap((it) => [it * 24, it, it / 7, it / 31, it / 366]),
    ...bytes.flatMap((it) => [1e3, 1e6, 1e9, 2 ** 20, 2 ** 30].map((unit) => it / unit)),
  ];
}

function spelledIn(gist: Gist): number[] {
  const words = gist.split(/\P{L}+/u);
  const known = toTokens(gist, 1).flatMap(({ role, value }, at, all) => {
    if (role === "number") return Number(value);
    return role === "unit" && all[at - 1]?.text === "a" ? 1 : [];
  });
  const others = NUMERALS.filter(([, list]) => list.split("|").some((it) => words.includes(it)));
  return [...known, ...others.map(([value]) => value)];
}

/** One that stands for a known place, as `~/logs` does not. */
function mayBePath(name: string): boolean {
  return /^[./]/.test(name) || !/\s|^[~$]/.test(name);
}

export function patternOf(name: string, file: string): string {
  return posix.resolve(escapeGlob(posix.dirname(file)), name.replace(/\/\*{1,2}$/, ""));
}
