import { resolve } from "node:path";
import { backupsFolder, makeBackup } from "@/lib/data/backup";
import { restoreBackup } from "@/lib/data/restore";
import { readMigrations } from "@/lib/db/migrate";
import { findDataDir } from "./data-dir";
import { PACKAGE_ROOT } from "./package-root";
import { findUsedDataDir } from "./stored-data";

/** Prints the backup's path alone, for a script to copy it elsewhere. */
export function backUp(folder: string | undefined, options: { data?: string }): void {
  const dataDir = findUsedDataDir(options.data);
  console.log(makeBackup(dataDir, folder ? resolve(folder) : backupsFolder(dataDir)));
}

export function restore(backup: string, options: { data?: string }): void {
  const dataDir = findDataDir(options.data);
  const replaced = restoreBackup(resolve(backup), dataDir, readMigrations(PACKAGE_ROOT));
  const lines = [
    `Restored ${backup} into ${dataDir}.`,
    ...(replaced ? [`What was there is now in ${replaced}`] : []),
    "Belay will start paused, with its open runs cancelled and everyone signed out.",
    "People, passwords and API keys are as they were then. Check them before you resume.",
  ];
  console.log(lines.join("\n"));
}
