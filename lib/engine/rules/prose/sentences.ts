import type { Role } from "./lexicon";
import { CONDITIONS, FILLERS, has, is, JOINERS, splitAt, type Token } from "./tokens";

/** No rule is this long, and the grammar looks back and ahead within a sentence. */
const MAX_SENTENCE = 200;

export function toSentences(tokens: Token[]): Token[][] {
  const sentences = splitAt(resolveAsides(tokens), "end");
  return sentences.filter(({ length }) => length > 0 && length <= MAX_SENTENCE);
}

/** The literals that a sentence opens with, perhaps after a label. */
export function topicOf(sentence: Token[]): Token[] {
  if (!has(sentence, "literal")) return [];
  const words = withoutLabel(sentence);
  const end = words.findIndex(
    (it) => it.text === "from" || !is(it, "literal", "place", ...FILLERS, ...JOINERS),
  );
  const opening = words.slice(0, end === -1 ? undefined : end);
  const last = opening.findLastIndex((it) => is(it, "literal"));
  return opening.slice(0, last + 1).filter((it) => is(it, "literal", ...JOINERS));
}

/** The literals that open a table's row, or else those of its only cell that holds nothing else. */
export function topicOfRow(row: Token[]): Token[] {
  const [first = [], ...others] = splitAt(row, "cell");
  if (has(first, "literal")) return topicOf(row);
  const named = others.filter((it) => has(it, "literal"));
  const [cell = []] = named;
  return named.length === 1 && topicOf(cell).length === cell.length ? cell : topicOf(row);
}

/** What follows "**History**:". */
export function withoutLabel(sentence: Token[]): Token[] {
  const end = sentence.findIndex((it) => !is(it, "unknown", ...FILLERS));
  return is(sentence[end], "colon") ? sentence.slice(end + 1) : sentence;
}

/** Brackets hold examples, an exception, a rule of their own, or a remark to drop. */
function resolveAsides(tokens: Token[]): Token[] {
  const resolved: Token[] = [];
  let aside: Token[] | undefined;
  for (const token of tokens) {
    if (is(token, "open") && !aside) {
      aside = [];
    } else if (is(token, "close") && aside) {
      for (const it of resolveAside(aside, token)) resolved.push(it);
      aside = undefined;
    } else {
      (aside ?? resolved).push(token);
    }
  }
  return aside ? resolved.concat(aside) : resolved;
}

function resolveAside(aside: Token[], bracket: Token): Token[] {
  const mark = (role: Role): Token => ({ ...bracket, role });
  if (has(aside, "ban", "banned", "unit", "copies") || is(aside[0], "no", "sealed")) {
    return [mark("break"), ...aside];
  }
  const isLimited =
    has(aside, "exception") || has([...aside.slice(0, 2), ...aside.slice(-1)], "only");
  if (isLimited || is(aside[0], "place", "need", ...CONDITIONS)) {
    return [mark("exception")];
  }
  const examples = splitAt(
    aside.filter((it) => !is(it, "filler")),
    ...JOINERS,
    "example",
  )
    .filter((it) => it.length === 1)
    .flat();
  const literals = examples.filter((it) => is(it, "literal", "act"));
  const isList =
    is(aside[0], "literal", "act", "example") && !has(aside, "permit", "run", "change");
  return isList ? literals.flatMap((it) => [mark("example"), it]) : [];
}
