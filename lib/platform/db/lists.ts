// A list of files can take tens of megabytes. A long one is stored as several records, and one more
// that names them, so that other requests get their turn in between.
import { setImmediate as yieldToOthers } from "node:timers/promises";
import { z } from "zod";
import { BATCH, batchesOf } from "@/lib/base";
import { getJson, putJson } from "./blobs";
import type { Tx } from "./store";

const inParts = z.object({ parts: z.array(z.string()) });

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

export async function getList<Item>(
  db: Tx,
  digest: string,
  item: z.ZodType<Item>,
): Promise<Item[]> {
  const list = z.array(item);
  const stored = await getJson(db, digest, z.union([list, inParts]));
  if (Array.isArray(stored)) return stored;
  const items: Item[] = [];
  for (const part of stored.parts) {
    items.push(...(await getJson(db, part, list)));
    await yieldToOthers();
  }
  return items;
}
