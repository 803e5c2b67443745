import { existsSync, mkdirSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { BelayError, isBelayError, messageOf } from "@/lib/base";
import { secretFile } from "@/lib/platform/secret-file";
import { copyData, flushFolder, moveAside } from "./backup";
import { DATABASE_FILES, databaseFile } from "./folder";
import { lockDataDir } from "./lock";
import type { Migration } from "./migrations";
import { findPending } from "./sqlite/migrate";
import { withCheckedFile } from "./sqlite/open";

/** Kept copies go too, as they are named by ids that the restored database will give out again. */
const REPLACED = [...DATABASE_FILES, "postgres", "secret", "undo"];

/**
 * Puts a backup in place of a stopped Belay's data, and returns where that data went, if there was
 * any. A backup that cannot be used changes nothing.
 */
export function restoreBackup(
  path: string,
  dataDir: string,
  migrations: Migration[],
): string | undefined {
  const backup = findBackup(path);
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const unlock = lockDataDir(dataDir);
  const staged = join(dataDir, ".restoring");
  try {
    stage(backup, staged, migrations);
    const hasData = REPLACED.some((name) => existsSync(join(dataDir, name)));
    const replaced = hasData ? moveAside(dataDir, REPLACED, "before-restore") : undefined;
    for (const file of [secretFile, databaseFile]) renameSync(file(staged), file(dataDir));
    flushFolder(dataDir);
    return replaced;
  } finally {
    rmSync(staged, { recursive: true, force: true });
    unlock();
  }
}

function findBackup(path: string): string {
  const folder = basename(path) === "belay.db" ? dirname(path) : path;
  const missing = [databaseFile(folder), secretFile(folder)].find(
    (file) => !existsSync(file) || statSync(file).size === 0,
  );
  if (!missing) return folder;
  throw new BelayError(
    "invalid",
    `${path} is no whole backup: ${basename(missing)} is missing or empty. ` +
      "Name a folder that `belay backup` made.",
  );
}

function stage(backup: string, staged: string, migrations: Migration[]): void {
  try {
    rmSync(staged, { recursive: true, force: true });
    mkdirSync(staged, { mode: 0o700 });
    copyData(backup, staged, statSync(databaseFile(backup)).mtime);
    withCheckedFile(databaseFile(staged), (connection) => findPending(connection, migrations));
  } catch (cause) {
    throw new BelayError("invalid", `${backup} was not restored. ${explain(cause)}`, { cause });
  }
}

function explain(cause: unknown): string {
  const detail = messageOf(cause);
  if (isBelayError(cause)) return detail;
  return /malformed|not a database|no such table/.test(detail)
    ? `It is damaged (${detail}). Try another.`
    : `It cannot be copied (${detail}). Check that this user may read it, and that the data folder has room.`;
}
