import { existsSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { PrismaClient } from "@/lib/db/generated/client";
import { readMigrations } from "@/lib/db/migrate";
import { openDatabase, withSnapshot } from "@/lib/db/open";
import { backupsFolder, makeBackup } from "./backup";
import { databaseFile, holdsLock, lockDataDir } from "./folder";

const BEFORE_UPGRADE = "before-upgrade";
const UPGRADES_KEPT = 3;

/** Connects to a data folder's database. An older one is backed up, and then upgraded. */
export function openData(dataDir: string, packageRoot: string): PrismaClient {
  return openDatabase(databaseFile(dataDir), readMigrations(packageRoot), (upgrade) => {
    // An older Belay that still runs would not understand the result.
    if (!holdsLock(dataDir)) lockDataDir(dataDir);
    const backup = makeBackup(dataDir, backupsFolder(dataDir), BEFORE_UPGRADE);
    try {
      upgrade();
    } catch (error) {
      // Nothing changed, and a service that is restarted again and again would pile these up.
      rmSync(backup, { recursive: true });
      throw error;
    }
    dropOlderBackups(backup);
    console.warn(`The database was upgraded. To go back, restore ${backup}`);
  });
}

function dropOlderBackups(newest: string): void {
  const older = readdirSync(dirname(newest))
    .filter((name) => name.startsWith(`${BEFORE_UPGRADE}-`))
    .map((name) => join(dirname(newest), name))
    .filter((path) => path !== newest);
  for (const path of older.sort().slice(0, 1 - UPGRADES_KEPT)) rmSync(path, { recursive: true });
}

/**
 * The same, keeping the journal that a crash left. The last connection to close deletes it, and on a
 * full disk there would be no room for another.
 */
export async function reopenData(dataDir: string, packageRoot: string): Promise<PrismaClient> {
  const file = databaseFile(dataDir);
  if (!existsSync(`${file}-wal`)) return openData(dataDir, packageRoot);
  return withSnapshot(file, async (connection) => {
    connection.exec("PRAGMA schema_version");
    const db = openData(dataDir, packageRoot);
    await db.setting.count();
    return db;
  });
}
