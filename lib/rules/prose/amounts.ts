import { parseCount, parseDuration, parseSize } from "../quantities";
import type { Constraint } from "../types";
import { pathsOf } from "./literals";
import { placesIn } from "./places";
import { FILLERS, has, is, splitAt, VERBS, type Token } from "./tokens";

type Amount =
  | { kind: "keep_newer"; ageMs: number }
  | { kind: "keep_count"; atLeast: number }
  | { kind: "limit"; maxBytes: number };

interface Surroundings {
  /** The places named before the sentence. */
  context: () => Token[];
  /** The sentence after it. */
  next: Token[];
  file: string;
}

/** A figure with the words on either side of it, as far as the nearest commas. */
interface Figure {
  written: string;
  before: Token[];
  after: Token[];
  words: Token[];
  /** The words that can be part of the amount, as "at least" is. */
  near: Token[];
  isBanned: boolean;
  /** Whether the clause is about deleting. */
  deletes: boolean;
}

const SETTING = /^(if|during|while|如 果|若|期 间)$/;

/** Retention, minimum counts and size caps. */
export function readAmounts(written: Token[], { context, next, file }: Surroundings): Constraint[] {
  if (!has(written, "number", "unit", "recent") || has(written, "waived")) return [];
  const sentence = withoutSetting(written);
  const sparesRest = [...splitAt(sentence, "break", "comma"), next].some(sparesNewer);
  return splitClauses(sentence, file).flatMap((clause) =>
    clause.flatMap((token, at) => {
      const figure = figureAt(clause, at);
      const amount = figure && (capOf(figure) ?? ageOf(figure, sparesRest) ?? countOf(figure));
      if (!amount) return [];
      // Places before the verb belong to another one, if any come after it.
      const verbAt = clause.findLastIndex((it, index) => index < at && is(it, "keep", "delete"));
      const governed = placesIn(clause.slice(verbAt + 1), file);
      const own = governed.length > 0 ? governed : placesIn(clause, file);
      const around = own.length > 0 ? [] : placesIn(written, file);
      const borrowed = own.length + around.length > 0 ? around : placesIn(context(), file);
      // Of several places that it may be about, none is meant for sure.
      const places =
        borrowed.length === 1 ? borrowed.map((it) => ({ ...it, line: token.line })) : own;
      return places.flatMap(({ text, line }) =>
        pathsOf(text, file).map((path) => ({ ...amount, path, file, line })),
      );
    }),
  );
}

/** "7" under "Retention (days)", as the sentence "Retention 7 days". Empty unless the figure is bare. */
export function withLabel(words: Token[], label: Token[]): Token[] {
  const [figure = []] = splitAt(words, "break");
  const isBare = figure.every((it) =>
    is(it, "number", "unit", "literal", "colon", "place", "recent", "atLeast", ...FILLERS),
  );
  if (!isBare || has(label, "ban", "waived", "condition")) return [];
  const opening = label.filter((it) => is(it, "keep", "delete", "atLeast", "atMost"));
  const closing = label.filter((it) => is(it, "unit", "copies")).slice(0, 1);
  return opening.length > 0 ? [...opening, ...figure, ...closing] : [];
}

/** "If the disk is full, clear…" limits the clearing. "During an audit, keep…" holds only at times. */
function withoutSetting(written: Token[]): Token[] {
  const even = written.findIndex(({ text }) => /^(even|即 使)$/.test(text));
  const sentence = even > 0 ? written.slice(0, even) : written;
  const at = sentence.findIndex(({ text }) => SETTING.test(text));
  if (at === -1) return sentence;
  if (!has(sentence, "delete")) return [];
  if (has(sentence.slice(0, at), "only")) return sentence;
  const comma = sentence.findIndex((it) => is(it, "comma"));
  if (comma < at) return [];
  return [...sentence.slice(0, comma).filter((it) => is(it, "delete")), ...sentence.slice(comma)];
}

/** "Anything newer must stay", which makes a limit of "delete what is older than a week". */
function sparesNewer(words: Token[]): boolean {
  return has(words, "recent") && has(words, "keep", "ban") && !has(words, "number", "literal");
}

/** "Keep 7 days in `a` and 30 days in `b`" is two clauses that share a verb. */
function splitClauses(sentence: Token[], file: string): Token[][] {
  return splitAt(sentence, "break").flatMap((part) => {
    // "Clear `/tmp`, but never more than…" leaves the verb unsaid.
    const [opening = []] = splitAt(part, "number");
    if (opening.every((it) => is(it, "ban", "over", "atMost", "filler"))) {
      return [[...sentence.filter((it) => is(it, "delete")), ...part]];
    }
    const pieces = splitAt(part, "comma", "and");
    const whole = pieces.filter((it) => has(it, "number", "unit") && placesIn(it, file).length > 0);
    if (whole.length < 2) return [part];
    const verbs = (pieces[0] ?? []).filter((it) => is(it, "keep", "ban", "only", "delete"));
    return whole.map((it) => (has(it, "keep", "delete") ? it : [...verbs, ...it]));
  });
}

function figureAt(clause: Token[], at: number): Figure | undefined {
  const written = amountAt(clause, at);
  if (written === undefined) return undefined;
  const before = splitAt(clause.slice(0, at), "comma").at(-1) ?? [];
  const [after = []] = splitAt(clause.slice(at + 1), "comma");
  const words = [...before, ...after];
  return {
    ...{ written, before, after, words },
    near: [...before.slice(-3), clause[at] as Token, ...after.slice(0, 3)],
    isBanned: has(words, "ban", "banned", "sealed") || is(before[0], "no"),
    deletes: has(
      is(before[0], "exception") ? clause : [...clause.slice(0, at), ...after],
      "delete",
    ),
  };
}

/** As a `belay` block would write it. "A month", "the last week" and "the last backup" count one. */
function amountAt(clause: Token[], at: number): string | undefined {
  const token = clause[at];
  const [previous, next] = [clause[at - 1], clause.slice(at + 1).find((it) => !is(it, "filler"))];
  if (is(token, "number")) return `${token?.value}${is(next, "unit") ? next?.value : ""}`;
  if (is(token, "unit") && (is(previous, "recent") || previous?.text === "a")) {
    return `1${token?.value}`;
  }
  const isSingle = is(token, "recent") && is(next, "copies") && !next?.text.endsWith("s");
  // A count does not say which one stays, so "never delete the newest" is left to ask.
  const isAnyOne = /^(last|最 后)$/.test(token?.text ?? "") || !has(clause.slice(0, at), "delete");
  return isSingle && isAnyOne && !has(clause, "number") ? "1" : undefined;
}

function capOf({
  written,
  before,
  after,
  words,
  near,
  isBanned,
  deletes,
}: Figure): Amount | undefined {
  const maxBytes = parseSize(written);
  if (maxBytes === undefined || !deletes || has(words, "exception")) return undefined;
  const isCap = has(words, "atMost") || (isBanned && has(near, "over"));
  // "Files over 1 GB" is about the size of each.
  const isEach =
    /^files?$/.test(before.at(-2)?.text ?? "") || (after[2]?.text === "文 件" && isBanned);
  return isCap && !isEach ? { kind: "limit", maxBytes } : undefined;
}

function ageOf(figure: Figure, sparesRest: boolean): Amount | undefined {
  const { written, before, words, near, isBanned, deletes } = figure;
  const ageMs = parseDuration(written);
  if (ageMs === undefined) return undefined;
  const isUntil = before.some(({ text }) => /^(unless|until|before|除 非)$/.test(text));
  const isAged = near.some(({ text }) => /^(old|older than|超 过|满|前)$/.test(text));
  const isFloor = isBanned
    ? isUntil && isAged
    : has(words, "only") || (has(near, "atLeast") && has(words, "need"));
  const isImplied = sparesRest && isAged && !isBanned;
  const onlyOld = ((deletes && isFloor) || isImplied) && !isRecent(figure) && !has(words, "atMost");
  return onlyOld || isKept(figure) ? { kind: "keep_newer", ageMs } : undefined;
}

function countOf(figure: Figure): Amount | undefined {
  const { written, before, after, near, isBanned, deletes } = figure;
  const atLeast = parseCount(written);
  const isOfCopies =
    has(after.slice(0, 4), "copies") ||
    (has(near, "recent", "atLeast") && !has(after.slice(0, 2), "unknown"));
  // "Verify at least two backups" is about something else.
  const isFloor =
    has(near, "atLeast") && (isBanned || deletes || !has(before, "unknown", ...VERBS));
  const leaves = isFloor && (has(figure.words, "keep") || before.every((it) => !is(it, "delete")));
  return atLeast && isOfCopies && (leaves || isKept(figure))
    ? { kind: "keep_count", atLeast }
    : undefined;
}

/** "Keep the last…", "never delete the last…" and "delete all but the last…". */
function isKept(figure: Figure): boolean {
  const { before, words, near, isBanned, deletes } = figure;
  if (has(words, "exception")) {
    return deletes && !isBanned && has(before.slice(-4), "exception") && isRecent(figure);
  }
  if (isBanned) return has(words, "delete", "change", "sealed") && isRecent(figure);
  // "Keep `src/api` stable" is about something else.
  const isState = words.some(
    (it, at) => is(it, "keep") && is(words[at + 1], "literal") && is(words[at + 2], "unknown"),
  );
  return has(words, "keep") && !isState && !has(near, "atMost", "over");
}

function isRecent({ near }: Figure): boolean {
  return has(near, "recent") || near.some(({ text }) => /^(within|内)$/.test(text));
}
