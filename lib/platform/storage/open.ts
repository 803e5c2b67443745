import { existsSync } from "node:fs";
import type { PrismaClient } from "@/lib/platform/db";
import { backupsFolder, makeBackup } from "./backup";
import { databaseFile } from "./folder";
import { requireWritable } from "./intact";
import { holdsLock, lockDataDir } from "./lock";
import { readMigrations } from "./migrations";
import { openDatabase, withSnapshot } from "./sqlite/open";
import { BEFORE_UPGRADE, discardBackup, keepBackup } from "./upgrade-backups";

/** Connects to a data folder's database. An older one is backed up, and then upgraded. */
export function openData(dataDir: string, packageRoot: string): PrismaClient {
  requireWritable(dataDir);
  return openDatabase(databaseFile(dataDir), readMigrations(packageRoot), (upgrade) => {
    // An older Belay that still runs would not understand the result.
    if (!holdsLock(dataDir)) lockDataDir(dataDir);
    const backup = makeBackup(dataDir, backupsFolder(dataDir), BEFORE_UPGRADE);
    try {
      upgrade();
    } catch (error) {
      discardBackup(backup);
      throw error;
    }
    keepBackup(backup);
  });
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
