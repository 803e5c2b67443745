const LONGEST_PHRASE = 500;
const MIN_REPEATS = 5;
const MIN_LENGTH = 400;

/** Whether the text ends in one phrase said over and over. */
export function endsInLoop(text: string): boolean {
  for (let period = 1; period <= LONGEST_PHRASE; period += 1) {
    const length = Math.max(MIN_LENGTH, period * MIN_REPEATS);
    if (length > text.length) return false;
    if (text.endsWith(text.slice(-length, -period))) return true;
  }
  return false;
}
