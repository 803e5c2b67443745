import { resolve } from "node:path";
import {
  backupsFolder,
  makeBackup,
  readMigrations,
  restoreBackup,
  usesPostgres,
} from "@/lib/platform/storage";
import { findDataDir } from "./data-dir";
import { PACKAGE_ROOT } from "./package-root";
import { asSqlite, findUsedDataDir } from "./stored-data";

const BACK_TO_POSTGRES =
  "The data is now in SQLite, and PostgreSQL is as it was. To go back there, name an empty database in DATABASE_URL and run `belay db copy`.";

/** Prints the backup's path alone, for a script to copy it elsewhere. */
export async function backUp(
  folder: string | undefined,
  options: { data?: string },
): Promise<void> {
  const dataDir = findUsedDataDir(options.data);
  const parent = folder ? resolve(folder) : backupsFolder(dataDir);
  console.log(await asSqlite(dataDir, (source) => makeBackup(source, parent)));
}

export function restore(backup: string, options: { data?: string }): void {
  const dataDir = findDataDir(options.data);
  const wasPostgres = usesPostgres(dataDir);
  const replaced = restoreBackup(resolve(backup), dataDir, readMigrations(PACKAGE_ROOT));
  const lines = [
    `Restored ${backup} into ${dataDir}.`,
    ...(replaced ? [`What was there is now in ${replaced}`] : []),
    ...(wasPostgres ? [BACK_TO_POSTGRES] : []),
    "Belay will start paused, with its open runs cancelled and everyone signed out.",
    "People, passwords and API keys are as they were then. Check them before you resume.",
  ];
  console.log(lines.join("\n"));
}
