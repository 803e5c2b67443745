import { diffChars } from "diff";

/** Ends an error about a word that is not known: with the nearest one, or else with them all. */
export function offerInstead(word: string, known: readonly string[]): string {
  const distanceTo = (other: string): number =>
    diffChars(word.slice(0, 100).toLowerCase(), other)
      .filter(({ added, removed }) => added || removed)
      .reduce((sum, { value }) => sum + value.length, 0);
  const [nearest] = known.toSorted((a, b) => distanceTo(a) - distanceTo(b));
  const isClose = nearest !== undefined && distanceTo(nearest) <= Math.max(2, word.length / 2);
  return isClose ? `Did you mean "${nearest}"?` : `Use one of: ${known.join(", ")}.`;
}
