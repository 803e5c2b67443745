import { atOnce, type Steps } from "@/lib/base";
import { blocksOf } from "./blocks/blocks";
import { labelledSpans } from "./labelled";
import { privateKeySpans } from "./private-keys";
import { shapeSpans } from "./shapes";
import { HIDDEN, MASK, mergeSpans, replaceSpans, type Span } from "./spans";

/** Masking every "1" or "ok" would make text unreadable, and give the secret away. */
const MIN_KNOWN_LENGTH = 4;
const MAX_ROUNDS = 4;

/** Where `text` holds secrets or masks, in order. No span holds a line break. In a command, none hides the words after a value. */
export function findSecrets(text: string, known: string[], isCommand = false): Span[] {
  return atOnce(secretSteps(text, known, isCommand));
}

export function* secretSteps(text: string, known: string[], isCommand = false): Steps<Span[]> {
  const values = known
    .flatMap((value) => value.split(/[\r\n]+/))
    .filter((value) => value.trim().length >= MIN_KNOWN_LENGTH);
  let spans = mergeSpans([...new Set([MASK, ...values])].flatMap((v) => occurrences(text, v)));
  // Hiding one secret can bring another into view, so search until masking again would find none.
  for (let round = 0; round < MAX_ROUNDS; round += 1) {
    const rest = hide(text, spans);
    const shaped = shapeSpans(rest);
    yield;
    const labelled = labelledSpans(rest, isCommand);
    yield;
    const inBlocks = blocksOf(rest).flatMap(({ secrets }) => secrets);
    yield;
    spans = mergeSpans([...spans, ...shaped, ...labelled, ...inBlocks, ...privateKeySpans(rest)]);
    if (hide(text, spans) === rest) break;
  }
  return spans;
}

/** Like masking, but every position stays where it was. */
function hide(text: string, spans: Span[]): string {
  return replaceSpans(text, spans, ({ start, end }) => HIDDEN.repeat(end - start));
}

function occurrences(text: string, value: string): Span[] {
  const spans: Span[] = [];
  for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length)) {
    spans.push({ start: at, end: at + value.length });
  }
  return spans;
}
