// A lock lasts until it is released or its process ends, however that ends: SQLite's dies with it.
import { join } from "node:path";
import Database from "libsql";
import { BelayError, systemCode } from "@/lib/base";

/** Holding these keeps their locks from being collected. */
const locks = new Map<string, { lock: Database.Database; isShared: boolean }>();

export function holdsLock(dataDir: string): boolean {
  return locks.get(dataDir)?.isShared === false;
}

/** Keeps every other Belay out. Returns a function that releases it. */
export function lockDataDir(dataDir: string): () => void {
  locks.set(dataDir, { lock: take(dataDir, "BEGIN EXCLUSIVE"), isShared: false });
  return () => releaseDataDir(dataDir);
}

/** For processes on PostgreSQL: it keeps out only an upgrade, a copy or a restore. */
export function shareDataDir(dataDir: string): void {
  if (locks.has(dataDir)) return;
  locks.set(dataDir, { lock: take(dataDir, "BEGIN; PRAGMA schema_version"), isShared: true });
}

export function releaseDataDir(dataDir: string): void {
  locks.get(dataDir)?.lock.exec("ROLLBACK");
  locks.delete(dataDir);
}

function take(dataDir: string, begin: string): Database.Database {
  const lock = new Database(join(dataDir, "lock"), { timeout: 1000 });
  try {
    lock.exec(`PRAGMA journal_mode=MEMORY; ${begin}`);
    return lock;
  } catch (cause) {
    if (systemCode(cause) !== "SQLITE_BUSY") throw cause;
    throw new BelayError(
      "unavailable",
      `Another Belay is using ${dataDir}. Stop it, or choose another folder with --data.`,
    );
  }
}
