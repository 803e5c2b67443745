import { randomBytes } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { BelayError, messageOf, systemCode } from "@/lib/errors";
import { practiceFolder } from "@/lib/hosts/practice/folder";

export function databaseFile(dataDir: string): string {
  return join(dataDir, "belay.db");
}

export function secretFile(dataDir: string): string {
  return join(dataDir, "secret");
}

/** Creates the folder and its secret on first use. Returns its real path, which the guard needs. */
export function prepareDataDir(folder: string): { dataDir: string; secret: string } {
  const secret = secretFile(folder);
  const database = databaseFile(folder);
  // The practice host is made after the database, so this is no first start.
  if (existsSync(practiceFolder(folder)) && existsSync(database) && statSync(database).size === 0) {
    throw new BelayError(
      "unavailable",
      `The database ${database} is damaged: it has been emptied. Restore it from a backup, or delete it to start afresh.`,
    );
  }
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (!existsSync(secret) || readFileSync(secret, "utf8").trim() === "") {
      writeFileSync(secret, randomBytes(32).toString("hex"), { mode: 0o600, flush: true });
    }
    // SQLite gives its journal the database's mode, and an existing folder may be open to others.
    if (!existsSync(database)) writeFileSync(database, "", { mode: 0o600 });
    return { dataDir: realpathSync(folder), secret: readFileSync(secret, "utf8").trim() };
  } catch (cause) {
    throw new BelayError(
      "unavailable",
      `The data folder ${folder} cannot be used (${messageOf(cause)}). ` +
        "Make it writable, or choose another with --data.",
      { cause },
    );
  }
}

/** Holding these keeps their locks from being collected. */
const locks = new Map<string, Database.Database>();

export function holdsLock(dataDir: string): boolean {
  return locks.has(dataDir);
}

/** Until it is released or this process ends, however it ends: SQLite's lock dies with its holder. */
export function lockDataDir(dataDir: string): () => void {
  const lock = new Database(join(dataDir, "lock"), { timeout: 1000 });
  try {
    lock.exec("PRAGMA journal_mode=MEMORY; BEGIN EXCLUSIVE");
  } catch (cause) {
    if (systemCode(cause) !== "SQLITE_BUSY") throw cause;
    throw new BelayError(
      "unavailable",
      `Another Belay is using ${dataDir}. Stop it, or choose another folder with --data.`,
    );
  }
  locks.set(dataDir, lock);
  return () => {
    lock.exec("ROLLBACK");
    locks.delete(dataDir);
  };
}
