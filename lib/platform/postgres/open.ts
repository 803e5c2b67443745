import type pg from "pg";
import type { PrismaClient } from "@/lib/platform/db";
import {
  backupsFolder,
  BEFORE_UPGRADE,
  bindTo,
  discardBackup,
  keepBackup,
  lockDataDir,
  makeBackup,
  type Migration,
  type DatabaseLocation,
  shareDataDir,
} from "@/lib/platform/storage";
import { connectPostgres } from "./adapter";
import { withClient } from "./connection";
import { withSqliteCopy } from "./export";
import { inspect } from "./inspect";
import { applyMigrations, createSchema } from "./migrate";
import { installQueue } from "./queue";

/** Sets up an empty database, or backs up and upgrades an older one, and connects. */
export async function openPostgres(place: DatabaseLocation): Promise<PrismaClient> {
  const { url, dataDir } = place;
  await whileOpening(url, async (client) => {
    const { isEmpty, pending } = await inspect(client, place);
    if (isEmpty) bindTo(dataDir, await createSchema(client, pending));
    else if (pending.length > 0) await upgrade(client, pending, place);
    await installQueue(url);
    shareDataDir(dataDir);
  });
  return connectPostgres(url);
}

/** Processes that start together take turns. */
export function whileOpening<T>(url: string, use: (client: pg.Client) => Promise<T>): Promise<T> {
  return withClient(url, async (client) => {
    await client.query("SELECT pg_advisory_lock(hashtext('belay: opening'))");
    return use(client);
  });
}

async function upgrade(
  client: pg.Client,
  pending: Migration[],
  place: DatabaseLocation,
): Promise<void> {
  // An older Belay that still runs would not understand the result.
  const unlock = lockDataDir(place.dataDir);
  try {
    const parent = backupsFolder(place.dataDir);
    const backup = await withSqliteCopy(place, (copy) => makeBackup(copy, parent, BEFORE_UPGRADE));
    await applyMigrations(client, pending).catch((error: unknown) => {
      discardBackup(backup);
      throw error;
    });
    keepBackup(backup);
  } finally {
    unlock();
  }
}
