/** Few enough to serialize, parse or store without keeping other requests waiting. */
export const BATCH = 5000;

export function batchesOf<Item>(items: Item[]): Item[][] {
  return Array.from({ length: Math.ceil(items.length / BATCH) }, (_, index) =>
    items.slice(index * BATCH, (index + 1) * BATCH),
  );
}
