// A backup is a folder with the database and the secret, under their names in the data folder.
import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { BelayError, messageOf } from "@/lib/base";
import { secretFile } from "@/lib/platform/secret-file";
import { copyDatabase } from "./copy-database";
import { databaseFile } from "./folder";

export function backupsFolder(dataDir: string): string {
  return join(dataDir, "backups");
}

/** A path in `parent` that sorts by time. */
function datedPath(parent: string, label: string): string {
  return join(parent, `${label}-${new Date().toISOString().replace(/[-:]/g, "")}`);
}

/** Returns the new backup, which appears in `parent` only once it is whole and on the disk. */
export function makeBackup(dataDir: string, parent: string, label: string = "belay"): string {
  let unfinished: string | undefined;
  try {
    mkdirSync(parent, { recursive: true, mode: 0o700 });
    unfinished = mkdtempSync(join(parent, ".unfinished-"));
    copyData(dataDir, unfinished, new Date());
    const backup = datedPath(parent, label);
    renameSync(unfinished, backup);
    flushFolder(parent);
    return backup;
  } catch (cause) {
    if (unfinished) rmSync(unfinished, { recursive: true, force: true });
    throw new BelayError(
      "unavailable",
      `No backup could be made in ${parent} (${messageOf(cause)}). Check that this user may ` +
        "write there, that it has room, and that `belay doctor` finds the database sound.",
      { cause },
    );
  }
}

export function copyData(from: string, to: string, backedUpAt: Date): void {
  writeFileSync(secretFile(to), readFileSync(secretFile(from)), { mode: 0o600, flush: true });
  copyDatabase(databaseFile(from), databaseFile(to), backedUpAt);
  flushFolder(to);
}

/** Returns where they went. Moved and not copied, as they may be damaged and the disk full. */
export function moveAside(dataDir: string, names: string[], label: string): string {
  const aside = datedPath(backupsFolder(dataDir), label);
  mkdirSync(aside, { recursive: true, mode: 0o700 });
  for (const name of names)
    if (existsSync(join(dataDir, name))) renameSync(join(dataDir, name), join(aside, name));
  return aside;
}

/** A rename, or a new name, survives a power cut only after this. */
export function flushFolder(folder: string): void {
  const descriptor = openSync(folder, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
