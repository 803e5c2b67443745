import { existsSync } from "node:fs";
import { issueKey } from "@/lib/auth/keys";
import { readMigrations } from "@/lib/db/migrate";
import { openDatabase } from "@/lib/db/open";
import { createStore } from "@/lib/db/store";
import { databaseFile, prepareDataDir } from "@/lib/server/data-folder";
import { findDataDir } from "./data-dir";
import { PACKAGE_ROOT } from "./package-root";

/** Access to the data folder is the authority. It works before Belay's first start too. */
export async function createToken(options: {
  data?: string;
  role: string;
  name: string;
}): Promise<void> {
  const folder = findDataDir(options.data);
  if (!existsSync(databaseFile(folder))) console.error(`Making a new data folder, ${folder}.`);
  const file = databaseFile(prepareDataDir(folder).dataDir);
  const db = openDatabase(file, readMigrations(PACKAGE_ROOT));
  try {
    console.log(await issueKey(createStore(db), "system", options));
  } finally {
    await db.$disconnect();
  }
}
