// Chooses how to count a model's tokens, by comparing with a count that the server has made.
import { rebuildSplitter, type Split } from "./rebuild";
import type { ModelInfo } from "./vocabulary";
import { DIFFER_BY_ENGINE, FINE_WORDS, wordPatternName } from "./word-patterns";

export type Count = (text: string) => number;

export interface Counter {
  count: Count;
  /** What the server puts before a prompt: a start token, or nothing. */
  start: number;
  isExact: boolean;
}

/** Tokenizing blocks the server, and a megabyte takes seconds. */
const MAX_EXACT_LENGTH = 200_000;
const MARGIN = 1.1;

/** No tokenizer makes more than a token of each byte, plus one for a leading space. */
export const upperBound: Count = (text) => (text === "" ? 0 : Buffer.byteLength(text) + 1);

/**
 * The model's own tokenizer, if it agrees with the server. Failing that, its vocabulary with a
 * margin, if that is not too low. Failing that, a token for each byte.
 */
export function chooseCounter(
  info: ModelInfo,
  countSample: (count: Count) => number,
  trueCount: number,
): Counter {
  const own = rebuildSplitter(info);
  const isUnsure = DIFFER_BY_ENGINE.includes(wordPatternName(info));
  if (own && !isUnsure) {
    const count = counting(own);
    const start = trueCount - countSample(count);
    if (start === 0 || (start === 1 && info["tokenizer.ggml.add_bos_token"] !== false))
      return { count, start, isExact: true };
  }
  const fine = isUnsure ? own : rebuildSplitter(info, FINE_WORDS);
  const high = fine && counting(fine, MARGIN);
  const isHighEnough = high && 1 + countSample(high) >= trueCount;
  return { count: isHighEnough ? high : upperBound, start: 1, isExact: false };
}

export function counting(split: Split, margin = 1): Count {
  return (text) =>
    text.length > MAX_EXACT_LENGTH ? upperBound(text) : Math.ceil(split(text).length * margin);
}
