// A list of files can take tens of megabytes. A long one is stored as several records, and one more
// that names them, so that other requests get their turn in between.
import { setImmediate as yieldToOthers } from "node:timers/promises";
import { BATCH, batchesOf } from "@/lib/base/batches";
import { getJson, putJson } from "./blobs";
import type { Tx } from "./store";

/** A stored format. */
type StoredList<Item> = Item[] | { parts: string[] };

/** Store a list that may be long before the transaction that names it, which others wait for. */
export async function putList(db: Tx, items: unknown[]): Promise<string> {
  if (items.length <= BATCH) return putJson(db, items);
  const parts: string[] = [];
  for (const batch of batchesOf(items)) {
    parts.push(await putJson(db, batch));
    await yieldToOthers();
  }
  return putJson(db, { parts });
}

export async function getList<Item>(db: Tx, digest: string): Promise<Item[]> {
  const stored = await getJson<StoredList<Item>>(db, digest);
  if (Array.isArray(stored)) return stored;
  const items: Item[] = [];
  for (const part of stored.parts) {
    items.push(...(await getJson<Item[]>(db, part)));
    await yieldToOthers();
  }
  return items;
}
