// Checks that come before SQLite opens anything: it takes a lost database for a new one, and
// deletes the journal beside it, which may be all that is left.
import { accessSync, constants, existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { BelayError, systemCode } from "@/lib/base";
import { practiceFolder } from "@/lib/platform/machines";
import { DATABASE_FILES, databaseFile } from "./folder";

/** SQLite's smallest page. `echo > belay.db` leaves one byte. */
const SMALLEST_DATABASE_BYTES = 512;

function sizeOf(file: string): number | undefined {
  return existsSync(file) ? statSync(file).size : undefined;
}

/** How the folder has lost its SQLite database, if it had one and has. */
export function findLoss(dataDir: string): "missing" | "emptied" | undefined {
  const file = databaseFile(dataDir);
  const bytes = sizeOf(file);
  if (bytes !== undefined && bytes >= SMALLEST_DATABASE_BYTES) return undefined;
  // Both are made only once there is a database, so a first start that was cut short has neither.
  if (!hasJournal(dataDir) && !existsSync(practiceFolder(dataDir))) return undefined;
  return bytes === undefined ? "missing" : "emptied";
}

export function hasJournal(dataDir: string): boolean {
  return !!sizeOf(`${databaseFile(dataDir)}-wal`);
}

export function requireNotLost(dataDir: string): void {
  const loss = findLoss(dataDir);
  if (!loss) return;
  const file = databaseFile(dataDir);
  const sentences = [
    loss === "missing"
      ? `The database ${file} is missing, though this folder has been in use.`
      : `The database ${file} is damaged: it has been emptied.`,
    "Belay has changed nothing.",
    ...(hasJournal(dataDir) ? [`Keep ${file}-wal, which holds its latest changes.`] : []),
    "Put the file back, or run `belay restore` with a backup.",
    "To start afresh, move the whole folder aside or choose another with --data.",
  ];
  throw new BelayError("unavailable", sentences.join(" "));
}

/** SQLite would open a read-only file without a word, and fail at the first write. */
export function requireWritable(dataDir: string): void {
  for (const path of [...DATABASE_FILES, "lock", ""].map((name) => join(dataDir, name))) {
    try {
      accessSync(path, constants.R_OK | constants.W_OK);
    } catch (cause) {
      const code = systemCode(cause);
      if (code !== "EROFS" && code !== "EACCES" && code !== "EPERM") continue;
      const message =
        code === "EROFS"
          ? `${path} is on a read-only disk. Belay has changed nothing. Mount it read-write, or choose another folder with --data.`
          : `${path} is read-only or closed to this user. Belay has changed nothing. Fix its owner or mode, or choose another folder with --data.`;
      throw new BelayError("unavailable", message, { cause });
    }
  }
}
