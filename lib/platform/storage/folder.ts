import { randomBytes, randomUUID } from "node:crypto";
import {
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { BelayError, messageOf } from "@/lib/base";
import { readSecret, secretFile } from "@/lib/platform/secret-file";

export const DATABASE_FILES = ["belay.db", "belay.db-wal", "belay.db-shm"];

export function databaseFile(dataDir: string): string {
  return join(dataDir, "belay.db");
}

/** Creates the folder and its secret on first use. Returns its real path, which the guard needs. */
export function prepareDataDir(
  folder: string,
  { forSqlite = true }: { forSqlite?: boolean } = {},
): { dataDir: string; secret: string } {
  const secret = secretFile(folder);
  const database = databaseFile(folder);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    ensureSecret(secret);
    // SQLite gives its journal the database's mode, and an existing folder may be open to others.
    if (forSqlite && !existsSync(database)) writeFileSync(database, "", { mode: 0o600 });
    return { dataDir: realpathSync(folder), secret: readSecret(folder) };
  } catch (cause) {
    throw new BelayError(
      "unavailable",
      `The data folder ${folder} cannot be used (${messageOf(cause)}). ` +
        "Make it writable, or choose another with --data.",
      { cause },
    );
  }
}

/** Of processes that start together, all go on with the one secret that is linked in first. */
function ensureSecret(file: string): void {
  if (existsSync(file) && readFileSync(file, "utf8").trim() !== "") return;
  const draft = `${file}.${randomUUID()}`;
  writeFileSync(draft, randomBytes(32).toString("hex"), { mode: 0o600, flush: true });
  try {
    linkSync(draft, file);
  } catch {
    // Another was first, the file is blank, or this file system has no links.
    if (!existsSync(file) || readFileSync(file, "utf8").trim() === "") renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}
