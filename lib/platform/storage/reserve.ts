// Belay is needed most when a disk is full, and often that is its own. Space in a spare file would
// go to whatever filled the disk as soon as it was freed, so the reserve is inside the database.
import { statSync } from "node:fs";
import type { Tx } from "@/lib/platform/db";
import { databaseFile } from "./folder";

export const RESERVE_BYTES = 16_000_000;

/** What the database can still store without growing. */
export async function measureReserve(db: Tx): Promise<number> {
  const [row] = await db.$queryRaw<{ bytes: bigint }[]>`
    SELECT freelist_count * page_size AS bytes FROM pragma_freelist_count, pragma_page_size`;
  return Number(row?.bytes ?? 0);
}

/** Writes a large row and drops it. SQLite reuses its pages, and the journal that they lengthened. */
export async function fillReserve(db: Tx): Promise<void> {
  try {
    await db.$executeRaw`CREATE TABLE IF NOT EXISTS _reserve (filler BLOB)`;
    await db.$executeRaw`INSERT INTO _reserve VALUES (zeroblob(${RESERVE_BYTES}))`;
  } finally {
    await db.$executeRaw`DROP TABLE IF EXISTS _reserve`;
  }
  await db.$queryRaw`PRAGMA wal_checkpoint(PASSIVE)`;
}

/** A clean stop deletes the journal. */
export function isJournalShort(dataDir: string): boolean {
  const journal = statSync(`${databaseFile(dataDir)}-wal`, { throwIfNoEntry: false });
  return (journal?.size ?? 0) < RESERVE_BYTES;
}
