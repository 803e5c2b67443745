import { parseCount, parseDuration, parseSize } from "../quantities";
import type { Constraint } from "../types";
import { pathsOf } from "./literals";
import { placesIn } from "./places";
import { has, is, splitAt, VERBS, type Token } from "./tokens";

type Amount =
  | { kind: "keep_newer"; ageMs: number }
  | { kind: "keep_count"; atLeast: number; newest?: true }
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

const NO_FILES =
  /^(lines|characters|spaces|items|entries|levels|replicas|workers|seconds|minutes)$/;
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
      const places = borrowed.length === 1 ? borrowed : own;
      return places.flatMap(({ text, line }) =>
        pathsOf(text, file).map((path) => Object.assign({}, amount, { path, file, line })),
      );
    }),
  );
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

/** "Anything newer must stay" or "not before", which makes a limit of "delete what is older than a week". */
export function sparesNewer(words: Token[]): boolean {
  if (words.map(({ text }) => text).join(" ") === "not before") return true;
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
  const [own = [], next = []] = splitAt(clause.slice(at + 1), "comma");
  // "500 MB per command, tops" ends with its bound.
  const after = next.length === 1 && has(next, "atMost", "atLeast") ? [...own, ...next] : own;
  const words = [...before, ...after];
  const [opening] = splitAt(before, "cell", "colon").at(-1) ?? [];
  return {
    ...{ written, before, after, words },
    near: [...before.slice(-3), clause[at] as Token, ...after.slice(0, 3)],
    isBanned: has(words, "ban", "banned", "sealed") || is(opening, "no"),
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
  if (is(token, "number"))
    return withUnit(Number(token?.value), is(next, "unit") ? next : undefined);
  if (
    is(token, "unit") &&
    (is(previous, "recent") || /^(a|full|whole)$/.test(previous?.text ?? ""))
  )
    return is(clause[at - 2], "number") ? undefined : withUnit(1, token);
  const isSingle = is(token, "recent") && is(next, "copies") && !next?.text.endsWith("s");
  return isSingle && !has(clause, "number") ? "1" : undefined;
}

function withUnit(amount: number, unit?: Token): string {
  return unit?.value === "fortnight" ? `${amount * 2}w` : `${amount}${unit?.value ?? ""}`;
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
  const isDeletion = deletes || (has(words, "perCommand") && !has(words, ...VERBS));
  if (maxBytes === undefined || !isDeletion || has(words, "exception")) return undefined;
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
  // "May be deleted once they are a week old" says that they may not before.
  const waits =
    deletes && has(words, "permit") && before.some(({ text }) => /^(once|after)$/.test(text));
  const isImplied = ((sparesRest && isAged) || waits) && !isBanned;
  const onlyOld = ((deletes && isFloor) || isImplied) && !isRecent(figure) && !has(words, "atMost");
  return onlyOld || isKept(figure) ? { kind: "keep_newer", ageMs } : undefined;
}

function countOf(figure: Figure): Amount | undefined {
  const { written, before, after, near, isBanned, deletes } = figure;
  const atLeast = parseCount(written);
  const isOfCopies =
    has(after.slice(0, 4), "copies") ||
    // "Keep three", "three of them" and "three exports in…" count whatever is there.
    (has(figure.words, "keep") && countsFiles(after)) ||
    (has(near, "recent", "atLeast") && !has(after.slice(0, 2), "unknown")) ||
    // "The two most recent images", whatever the things are.
    (has(near, "recent") &&
      has(figure.words, "keep") &&
      !after.some(({ text }) => NO_FILES.test(text)));
  // "Verify at least two backups" is about something else.
  const isFloor =
    has(near, "atLeast") && (isBanned || deletes || !has(before, "unknown", ...VERBS));
  const leaves = isFloor && (has(figure.words, "keep") || before.every((it) => !is(it, "delete")));
  if (!atLeast || !isOfCopies || !(leaves || isKept(figure))) return undefined;
  // "The last backup" is the only one left, where "the last three" are the newest.
  const isNewest = near.some(
    (it) => is(it, "recent") && (atLeast > 1 || !/^(last|最 后)$/.test(it.text)),
  );
  return { kind: "keep_count", atLeast, ...(isNewest && { newest: true }) };
}

function countsFiles(after: Token[]): boolean {
  const [noun, next] = after;
  // "Three must remain" has no noun.
  if (is(noun, "keep") || (is(noun, "filler") && is(next, "keep"))) return true;
  if (!noun || is(noun, "colon") || noun.text === "files" || noun.text === "of") return true;
  return /s$/.test(noun.text) && !NO_FILES.test(noun.text) && /^(in|under)$/.test(next?.text ?? "");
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
