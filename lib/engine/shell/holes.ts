/**
 * Stands in a word or an output for text that is only known once the command runs. It is a Unicode
 * noncharacter; a real name that holds one is merely taken for unknown.
 */
export const HOLE = "\uffff";

export function isKnown(text: string): boolean {
  return !text.includes(HOLE);
}

export function showHoles(text: string): string {
  return isKnown(text) ? text : text.replaceAll(HOLE, "…");
}
