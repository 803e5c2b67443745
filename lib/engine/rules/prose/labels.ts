// Rules that are spread over a passage and what introduces it: a table's header, or a lead-in.
import { isLeadIn } from "../passages";
import type { Constraint, Passage } from "../types";
import { readAmounts } from "./amounts";
import { tokensOf } from "./lead-ins";
import { pathsOf } from "./literals";
import { placesIn } from "./places";
import { toSentences, withoutLabel } from "./sentences";
import { FILLERS, has, is, splitAt, VERBS, type Token } from "./tokens";

const MAX_LABEL = 400;

/** What a list item or a table row says only together with its label. */
export function compileLabelled(passage: Passage): Constraint[] {
  const { parent, form, file } = passage;
  if (!parent || !isLeadIn(parent) || parent.text.length > MAX_LABEL) return [];
  const [tokens, label] = [tokensOf(passage), tokensOf(parent)];
  const places = placesIn(tokens, file).slice(0, 2);
  const labels = form === "row" ? splitAt(label, "cell") : [label];
  const surroundings = { context: () => places, next: [], file };
  const inCells = splitAt(tokens, "cell").flatMap((cell, index) => {
    const [words = []] = toSentences(cell);
    const title = labels[index] ?? [];
    return [
      ...readAmounts(withLabel(words, title), surroundings),
      ...(form === "row" ? answered(words, title, places, file) : []),
    ];
  });
  return inCells.length > 0 ? inCells : amountsAbove(passage, parent);
}

/** "7" under "Retention (days)", as the sentence "Retention 7 days". Empty unless the figure is bare. */
function withLabel(words: Token[], written: Token[]): Token[] {
  const figure = splitAt(words, "break")[0]?.filter((it) => !is(it, "comma")) ?? [];
  // "After any clean-up" is no condition, as nothing else would remove them.
  const label = written.filter(
    (it, at) =>
      !(it.text === "after" && has(written.slice(at, at + 3), "delete") && has(written, "keep")),
  );
  // "Only files older than a week" under "You may delete", and "the last week" under "Never delete".
  const isLimit = has(label, "ban") ? has(figure, "recent") : is(figure[0], "only");
  const order = label.filter((it) => !is(it, "permit", "colon", ...FILLERS));
  if (
    isLimit &&
    has(order, "delete") &&
    order.every((it) => is(it, "ban", "delete", "change", "or"))
  )
    return [...order, ...figure];
  const isBare = figure.every((it) =>
    is(it, "number", "unit", "literal", "colon", "place", "recent", "atLeast", ...FILLERS),
  );
  // "Minimum age before deletion" and "Delete after" are how long a file stays.
  const isAge =
    has([...label, ...figure], "atLeast") && has(figure, "unit") && has(label, "delete");
  if (!isBare || has(label, "ban", "waived") || (has(label, "condition") && !isAge)) return [];
  const keep = label.find((it) => is(it, "keep") || (isAge && is(it, "delete")));
  // In "Must survive any clean-up", nothing is deleted.
  const opening = keep
    ? [{ ...keep, role: "keep" as const }, ...label.filter((it) => is(it, "atLeast", "atMost"))]
    : label.filter((it) => is(it, "delete", "atLeast", "atMost"));
  const closing = label.filter((it) => is(it, "unit", "copies", "perCommand")).slice(0, 1);
  const recent = label.filter((it) => is(it, "recent"));
  return opening.length > 0 ? [...opening, ...recent, ...figure, ...closing] : [];
}

/** "No" under "Safe to delete?", and "for ever" under "Retention". */
function answered(words: Token[], label: Token[], places: Token[], file: string): Constraint[] {
  const [answer = []] = splitAt(words, "break", "comma", "colon");
  const verbs = label.filter((it) => is(it, ...VERBS));
  const isLeave = (it: Token): boolean => is(it, "permit") || /^can$/i.test(it.text);
  const asksLeave =
    label.some(isLeave) &&
    label.every((it) => isLeave(it) || is(it, "place", "or", "end", ...VERBS, ...FILLERS));
  const said = answer.map(({ text }) => text).join(" ");
  const isAll = has(label, "keep") && /^(everything|all|all files|全 部|所 有)$/.test(said);
  const isSealed =
    (has(label, "sealed") && /^(yes|是|✅)$/i.test(said)) ||
    (said === "no changes" && !has(label, "unknown", "recent")) ||
    (isAll && has(words, "intact"));
  const isNo = answer.length === 1 && is(answer[0], "no", "ban") && asksLeave;
  const isKept = isAll || (answer.length === 1 && is(answer[0], "forever") && has(label, "keep"));
  if (places.length !== 1 || has(words, "exception", "condition")) return [];
  if (!isKept && !isSealed && !(isNo && has(verbs, "change", "delete"))) return [];
  const kind = isSealed || (isNo && has(verbs, "change")) ? "protect" : "forbid_delete";
  return places.flatMap(({ text, line }) =>
    pathsOf(text, file).map((path): Constraint => ({ kind, path, file, line })),
  );
}

/** A path under "Keep these for a week:". */
function amountsAbove(passage: Passage, leadIn: Passage): Constraint[] {
  const { file, form } = passage;
  const [first = []] = toSentences(tokensOf(passage));
  const words = withoutLabel(first);
  const [place, ...others] = placesIn(words, file);
  const isBare = !has(words, "number", "unit", "permit", "exception", ...VERBS);
  if (!place || others.length > 0 || !isBare || (form !== "item" && form !== "step")) return [];
  const rule = toSentences(tokensOf(leadIn)).at(-1) ?? [];
  if (has(rule, "literal")) return [];
  return readAmounts(rule, { context: () => [place], next: [], file }).map((it) => {
    return { ...it, line: place.line };
  });
}
