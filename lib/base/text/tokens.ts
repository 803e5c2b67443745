import { COMMON_WORDS } from "./common-words";

export type CountTokens = (text: string) => number;

/** A space joins the word or sign after it, but not a digit. Markdown's doubled signs are one. */
const PIECE = / ?([A-Z]?[a-z]+)| ?(?:--|\*\*|##|==|[!-/:-~])|[^]/gu;
const ENDING = /(s|ed|ing|ly)$/;
/** No language spells so, and a vocabulary has no long pieces for it. */
const UNPRONOUNCEABLE = /^[^aeiou]+$|[^aeiouy]{4}|q[^u]/;

/**
 * A count for when no model is there, meant never to be too low: a token for a common word, one for
 * every two letters of another and one more, and one for every other byte but a space before a word
 * or sign. Only a token for every byte is beyond doubt, but that overstates English four times.
 */
export function boundTokens(text: string): number {
  let tokens = 0;
  for (const [piece, word] of text.matchAll(PIECE)) {
    if (word) tokens += boundWord(word, piece !== word);
    else tokens += piece.charCodeAt(0) > 127 ? Buffer.byteLength(piece) : 1;
  }
  return tokens;
}

function boundWord(word: string, followsSpace: boolean): number {
  const lower = word.toLowerCase();
  // Vocabularies know long words best in the middle of a sentence.
  const whole = word.length <= 4 || (followsSpace && word === lower) ? 1 : 2;
  if (COMMON_WORDS.has(lower)) return whole;
  const stem = lower.replace(ENDING, "");
  if (stem.length > 2 && (COMMON_WORDS.has(stem) || COMMON_WORDS.has(`${stem}e`))) return whole + 1;
  return UNPRONOUNCEABLE.test(lower) ? word.length : 1 + Math.floor(word.length / 2);
}

/** Packing weighs the same texts many times, and a real tokenizer is slow. */
export function rememberingCounts(countTokens: CountTokens): CountTokens {
  const counts = new Map<string, number>();
  return (text) => {
    const count = counts.get(text) ?? countTokens(text);
    counts.set(text, count);
    return count;
  };
}
