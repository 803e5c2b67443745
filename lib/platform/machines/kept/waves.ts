// Work on many files at once, as one at a time would pay a round trip for each.
import { batchesOf, groupBy } from "@/lib/base";
import { type KeptFile, type KeptMove, upFrom } from "./entry";

/** `map`, with `width` at once. A failure is thrown only when nothing is still at work. */
export async function inWaves<Item, Result>(
  items: Item[],
  width: number,
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const wave of batchesOf(items, width)) {
    for (const outcome of await Promise.allSettled(wave.map(work))) {
      if (outcome.status === "rejected") throw outcome.reason;
      results.push(outcome.value);
    }
  }
  return results;
}

/** From the top down. No folder is within another of its level. */
export function byLevel(folders: KeptFile[]): KeptFile[][] {
  const levels = groupBy(folders, ({ path }) => (path === "/" ? 0 : path.split("/").length));
  return [...levels].sort(([a], [b]) => a - b).map(([, level]) => level);
}

/** Cuts the moves, in their order, wherever one involves a place that an earlier one does. */
export function byIndependence(moves: KeptMove[]): KeptMove[][] {
  const runs: KeptMove[][] = [];
  const [taken, above] = [new Set<string>(), new Set<string>()];
  for (const it of moves) {
    const places = [it.path, it.move.from, it.move.to];
    const lineage = places.flatMap((path) => [...upFrom(path)]);
    const clashes = places.some((path) => above.has(path)) || lineage.some((up) => taken.has(up));
    if (clashes || runs.length === 0) {
      runs.push([]);
      taken.clear();
      above.clear();
    }
    runs.at(-1)?.push(it);
    for (const path of places) taken.add(path);
    for (const path of lineage) above.add(path);
  }
  return runs;
}
