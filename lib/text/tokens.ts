export type CountTokens = (text: string) => number;

const PIECE = / ?[A-Z]?[a-z]+| ?[!-~]|[^]/gu;
/** No language runs this many consonants together, so the vocabulary will not know the word. */
const UNPRONOUNCEABLE = /[^aeiouy ]{5}/i;
const LETTERS_PER_TOKEN = 3;

/**
 * An upper bound for when no model is there: a token for every three letters of a word, and one for
 * every other byte but a space between words.
 */
export function boundTokens(text: string): number {
  let tokens = 0;
  for (const piece of text.match(PIECE) ?? []) {
    const length = piece.length - (piece[0] === " " && piece.length > 1 ? 1 : 0);
    if (piece.charCodeAt(0) > 127) tokens += Buffer.byteLength(piece);
    else if (length > 4 && UNPRONOUNCEABLE.test(piece)) tokens += length;
    else tokens += Math.ceil(length / LETTERS_PER_TOKEN);
  }
  return tokens;
}
