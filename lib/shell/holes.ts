/** Stands in a word for text that is only known once the command runs. No real word holds NUL. */
export const HOLE = "\0";

export function isKnown(word: string): boolean {
  return !word.includes(HOLE);
}

export function showHoles(word: string): string {
  return word.replaceAll(HOLE, "…");
}
