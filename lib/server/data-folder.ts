import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { BelayError, messageOf } from "@/lib/errors";

export function findDataDir(flag?: string): string {
  return resolve(flag ?? (process.env.BELAY_DATA || join(homedir(), ".belay")));
}

export function databaseFile(dataDir: string): string {
  return join(dataDir, "belay.db");
}

/** Creates the folder and its secret on first use. Returns its real path, which the guard needs. */
export function prepareDataDir(folder: string): { dataDir: string; secret: string } {
  const secretFile = join(folder, "secret");
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (!existsSync(secretFile) || readFileSync(secretFile, "utf8").trim() === "") {
      writeFileSync(secretFile, randomBytes(32).toString("hex"), { mode: 0o600, flush: true });
    }
    // SQLite gives its journal the database's mode, and an existing folder may be open to others.
    if (!existsSync(databaseFile(folder))) writeFileSync(databaseFile(folder), "", { mode: 0o600 });
    return { dataDir: realpathSync(folder), secret: readFileSync(secretFile, "utf8").trim() };
  } catch (cause) {
    throw new BelayError(
      "unavailable",
      `The data folder ${folder} cannot be used (${messageOf(cause)}). ` +
        "Make it writable, or choose another with --data.",
      { cause },
    );
  }
}
