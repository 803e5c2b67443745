import { parseCount, parseDuration, parseSize } from "../quantities";
import type { Constraint } from "../types";
import { joinPath } from "./constraints";
import { pathsOf } from "./literals";
import { has, is, splitAt, type Token } from "./tokens";

type Amount =
  | { kind: "keep_newer"; ageMs: number }
  | { kind: "keep_count"; atLeast: number }
  | { kind: "limit"; maxBytes: number };

/** Retention, minimum counts and size caps. `context` holds the places named before the sentence. */
export function readAmounts(sentence: Token[], context: () => Token[], file: string): Constraint[] {
  if (!has(sentence, "number", "unit") || has(sentence, "exception", "waived")) return [];
  if (sentence.some(({ text }) => /^(if|during|while|如 果|若|期 间)$/.test(text))) return [];
  const clauses = splitClauses(sentence, file);
  return clauses.flatMap((clause) =>
    clause.flatMap((token, at) => {
      const amount = amountAt(clause, at);
      if (!amount) return [];
      // Places before the verb belong to another one, if any come after it.
      const verbAt = clause.findLastIndex((it, index) => index < at && is(it, "keep", "delete"));
      const governed = placesIn(clause.slice(verbAt + 1), file);
      const own = governed.length > 0 ? governed : placesIn(clause, file);
      const around = own.length > 0 ? [] : placesIn(sentence, file);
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

export function placesIn(tokens: Token[], file: string): Token[] {
  const places = tokens.filter((it) => is(it, "literal") && pathsOf(it.text, file).length > 0);
  const [first, second] = places;
  const joined = first && second && places.length === 2 && joinPath(first.text, second.text);
  if (joined) return [{ ...first, text: joined }];
  return places.filter(({ text }) => /[/*]/.test(text) && !/\.(sh|py|md)$/.test(text));
}

/** "Keep 7 days in `a` and 30 days in `b`" is two clauses that share a verb. */
function splitClauses(sentence: Token[], file: string): Token[][] {
  return splitAt(sentence, "break").flatMap((part) => {
    const pieces = splitAt(part, "comma", "and");
    const whole = pieces.filter((it) => has(it, "number") && placesIn(it, file).length > 0);
    if (whole.length < 2) return [part];
    const verbs = (pieces[0] ?? []).filter((it) => is(it, "keep", "ban", "delete"));
    return whole.map((it) => (has(it, "keep", "delete") ? it : [...verbs, ...it]));
  });
}

function amountAt(clause: Token[], at: number): Amount | undefined {
  const [previous, token, next] = [clause[at - 1], clause[at], clause[at + 1]];
  // "The last week" and "a month" count one.
  const isOne = is(token, "unit") && (is(previous, "recent") || previous?.text === "a");
  if (!is(token, "number") && !isOne) return undefined;
  const written = isOne
    ? `1${token?.value}`
    : `${token?.value}${is(next, "unit") ? next?.value : ""}`;

  const before = splitAt(clause.slice(0, at), "comma").at(-1) ?? [];
  const [after = []] = splitAt(clause.slice(at + 1), "comma");
  const words = [...before, ...after];
  const near = [...before.slice(-3), ...after.slice(0, 3)];
  const isBanned = has(words, "ban", "banned") || is(before[0], "no");
  const deletes = has(clause, "delete");
  // "Keep `src/api` stable" is about something else.
  const isState = words.some(
    (it, i) => is(it, "keep") && is(words[i + 1], "literal") && is(words[i + 2], "unknown"),
  );
  const keeps = has(words, "keep") && !isBanned && !isState && !has(near, "atMost", "over");

  const maxBytes = parseSize(written);
  if (maxBytes !== undefined) {
    const isCap = has(words, "atMost") || (isBanned && has(near, "over"));
    // "Files over 1 GB" is about the size of each.
    const isEach =
      /^files?$/.test(before.at(-2)?.text ?? "") || (after[2]?.text === "文 件" && isBanned);
    return deletes && isCap && !isEach ? { kind: "limit", maxBytes } : undefined;
  }
  const isRecent = has(near, "recent") || near.some(({ text }) => /^(within|内)$/.test(text));
  const sparesRecent = isBanned && has(words, "delete", "change") && isRecent;
  const ageMs = parseDuration(written);
  if (ageMs !== undefined) {
    const onlyOld = deletes && has(words, "only") && !isRecent && !has(words, "atMost");
    return keeps || sparesRecent || onlyOld ? { kind: "keep_newer", ageMs } : undefined;
  }
  const atLeast = parseCount(written);
  const isOfCopies =
    has(after.slice(0, 4), "copies") ||
    (has(near, "recent", "atLeast") && !has(after.slice(0, 2), "unknown"));
  const isFloor = has(near, "atLeast") && !has(words, "permit") && has(clause, "keep", "delete");
  return atLeast && isOfCopies && (keeps || sparesRecent || isFloor)
    ? { kind: "keep_count", atLeast }
    : undefined;
}
