/** Few enough to serialize, parse or store without keeping other requests waiting. */
export const BATCH = 5000;

export function batchesOf<Item>(items: Item[], size: number = BATCH): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}
