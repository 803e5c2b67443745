import { copyFileSync } from "node:fs";
import { BelayError, isBelayError, messageOf } from "@/lib/base";
import { secretFile } from "@/lib/platform/secret-file";
import {
  bindTo,
  DATABASE_FILES,
  databaseFile,
  type DatabaseLocation,
  flushFolder,
  lockDataDir,
  moveAside,
  openData,
  readMigrations,
  withSnapshot,
} from "@/lib/platform/storage";
import { nameDatabase } from "./connection";
import { createSchema, readApplied } from "./migrate";
import { whileOpening } from "./open";
import { installQueue } from "./queue";
import { copyToPostgres } from "./transfer";

/**
 * Copies a stopped Belay's SQLite database into an empty PostgreSQL one, whole or not at all. The
 * old one is moved aside, as an approval that waits in both could run twice.
 */
export async function moveToPostgres(
  place: DatabaseLocation,
): Promise<{ rows: number; aside: string }> {
  const { dataDir, packageRoot } = place;
  const unlock = lockDataDir(dataDir);
  try {
    await openData(dataDir, packageRoot).$disconnect();
    const rows = await copyRows(place);
    const aside = moveAside(dataDir, DATABASE_FILES, "before-copy");
    copyFileSync(secretFile(dataDir), secretFile(aside));
    flushFolder(dataDir);
    return { rows, aside };
  } finally {
    unlock();
  }
}

function copyRows({ url, dataDir, packageRoot }: DatabaseLocation): Promise<number> {
  return whileOpening(url, async (client) => {
    if ((await readApplied(client)).length > 0)
      throw new BelayError(
        "conflict",
        `${nameDatabase(url)} holds a Belay's data already. Name an empty one.`,
      );
    await installQueue(url);
    let rows = 0;
    const identity = await createSchema(
      client,
      readMigrations(packageRoot, "postgres"),
      async () => {
        rows = await withSnapshot(databaseFile(dataDir), (sqlite) =>
          copyToPostgres(sqlite, client).catch(explain),
        );
        // Until it has statistics, the planner would read whole tables.
        await client.query("ANALYZE");
      },
    );
    bindTo(dataDir, identity);
    return rows;
  });
}

function explain(cause: unknown): never {
  if (isBelayError(cause)) throw cause;
  const message = `Nothing was copied, and SQLite stays in use. PostgreSQL says: ${messageOf(cause)}.`;
  throw new BelayError("unavailable", message, { cause });
}
