import { copyFileSync } from "node:fs";
import { readMigrations } from "@/lib/db/history";
import { withSnapshot } from "@/lib/db/open";
import { nameDatabase } from "@/lib/db/postgres/connection";
import { applyMigrations, readApplied } from "@/lib/db/postgres/migrate";
import { installQueue } from "@/lib/db/postgres/queue";
import { copyToPostgres } from "@/lib/db/postgres/transfer";
import { BelayError, isBelayError, messageOf } from "@/lib/errors";
import { flushFolder, moveAside } from "../backup";
import { DATABASE_FILES, databaseFile, secretFile } from "../folder";
import { markAsPostgres, type Place } from "../location";
import { lockDataDir } from "../lock";
import { openData } from "../open";
import { whileOpening } from "./open";

/**
 * Copies a stopped Belay's SQLite database into an empty PostgreSQL one, whole or not at all. The
 * old one is moved aside, as an approval that waits in both could run twice.
 */
export async function moveToPostgres(place: Place): Promise<{ rows: number; aside: string }> {
  const { url, dataDir, packageRoot } = place;
  const unlock = lockDataDir(dataDir);
  try {
    await openData(dataDir, packageRoot).$disconnect();
    const rows = await copyRows(url, databaseFile(dataDir), packageRoot);
    markAsPostgres(dataDir);
    const aside = moveAside(dataDir, DATABASE_FILES, "before-copy");
    copyFileSync(secretFile(dataDir), secretFile(aside));
    flushFolder(dataDir);
    return { rows, aside };
  } finally {
    unlock();
  }
}

function copyRows(url: string, file: string, packageRoot: string): Promise<number> {
  return whileOpening(url, async (client) => {
    if ((await readApplied(client)).length > 0)
      throw new BelayError(
        "conflict",
        `${nameDatabase(url)} holds a Belay's data already. Name an empty one.`,
      );
    await installQueue(url);
    let rows = 0;
    await applyMigrations(client, readMigrations(packageRoot, "postgres"), async () => {
      rows = await withSnapshot(file, (sqlite) => copyToPostgres(sqlite, client).catch(explain));
    });
    // Until it has statistics, the planner would read whole tables.
    await client.query("ANALYZE");
    return rows;
  });
}

function explain(cause: unknown): never {
  if (isBelayError(cause)) throw cause;
  const message = `Nothing was copied, and SQLite stays in use. PostgreSQL says: ${messageOf(cause)}.`;
  throw new BelayError("unavailable", message, { cause });
}
