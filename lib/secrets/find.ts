import { labelledSpans } from "./labelled";
import { privateKeySpans } from "./private-keys";
import { shapeSpans } from "./shapes";
import { MASK, mergeSpans, replaceSpans, type Span } from "./spans";

/** Masking every "1" or "ok" would make text unreadable, and give the secret away. */
const MIN_KNOWN_LENGTH = 4;
const HIDDEN = "\uFFFC";

/** Where `text` holds secrets or masks, in order. No span holds a line break. */
export function findSecrets(text: string, known: string[]): Span[] {
  const values = known
    .flatMap((value) => value.split(/[\r\n]+/))
    .filter((value) => value.trim().length >= MIN_KNOWN_LENGTH);
  const literal = mergeSpans([...new Set([MASK, ...values])].flatMap((v) => occurrences(text, v)));
  // A known value and its mask look alike to the patterns, so a second pass finds nothing new.
  const rest = replaceSpans(text, literal, ({ start, end }) => HIDDEN.repeat(end - start));
  return mergeSpans([
    ...literal,
    ...shapeSpans(rest),
    ...labelledSpans(rest),
    ...privateKeySpans(rest),
  ]);
}

function occurrences(text: string, value: string): Span[] {
  const spans: Span[] = [];
  for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length)) {
    spans.push({ start: at, end: at + value.length });
  }
  return spans;
}
