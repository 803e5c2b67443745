import type pg from "pg";
import type { PrismaClient } from "@/lib/db/generated/client";
import { type Migration, notYetApplied, readMigrations } from "@/lib/db/history";
import { connectPostgres } from "@/lib/db/postgres/adapter";
import { nameDatabase, withClient } from "@/lib/db/postgres/connection";
import { applyMigrations, readApplied } from "@/lib/db/postgres/migrate";
import { installQueue } from "@/lib/db/postgres/queue";
import { BelayError } from "@/lib/errors";
import { backupsFolder, makeBackup } from "../backup";
import { lockDataDir, shareDataDir } from "../lock";
import { markAsPostgres, type Place, postgresFile, usesPostgres } from "../location";
import { BEFORE_UPGRADE, discardBackup, keepBackup } from "../upgrade-backups";
import { withSqliteCopy } from "./export";

/** Sets up an empty database, or backs up and upgrades an older one, and connects. */
export async function openPostgres(place: Place): Promise<PrismaClient> {
  const { url, dataDir } = place;
  await whileOpening(url, async (client) => {
    const { isEmpty, pending } = await inspect(client, place);
    if (isEmpty) {
      await applyMigrations(client, pending);
      markAsPostgres(dataDir);
    } else if (pending.length > 0) await upgrade(client, pending, place);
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

/** Refuses a database and a data folder that do not belong together. */
export async function inspect(
  client: pg.Client,
  { url, dataDir, packageRoot }: Place,
): Promise<{ isEmpty: boolean; pending: Migration[] }> {
  const applied = await readApplied(client);
  const isEmpty = applied.length === 0;
  if (isEmpty && usesPostgres(dataDir)) {
    throw new BelayError(
      "unavailable",
      `${nameDatabase(url)} is empty, and ${dataDir} belongs to one that is not. Check ` +
        "DATABASE_URL, restore a backup, or start afresh with another --data.",
    );
  }
  if (!isEmpty && !usesPostgres(dataDir)) {
    throw new BelayError(
      "unavailable",
      `${nameDatabase(url)} belongs to another data folder than ${dataDir}. Every process needs ` +
        `that same folder. If it is lost, run \`hostname > ${postgresFile(dataDir)}\` to go on with this one.`,
    );
  }
  return { isEmpty, pending: notYetApplied(readMigrations(packageRoot, "postgres"), applied) };
}

async function upgrade(client: pg.Client, pending: Migration[], place: Place): Promise<void> {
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
