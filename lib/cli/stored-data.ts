// For commands that work on the data folder, whether or not Belay runs.
import { existsSync } from "node:fs";
import { databaseFile } from "@/lib/data/folder";
import { openData } from "@/lib/data/open";
import { createStore, type Store } from "@/lib/db/store";
import { BelayError } from "@/lib/errors";
import { findDataDir } from "./data-dir";
import { PACKAGE_ROOT } from "./package-root";

export function findUsedDataDir(flag?: string): string {
  const dataDir = findDataDir(flag);
  if (existsSync(databaseFile(dataDir))) return dataDir;
  throw new BelayError(
    "not_found",
    `There is no database at ${databaseFile(dataDir)}. Name its folder with --data.`,
  );
}

export async function withStore(
  dataDir: string,
  work: (store: Store) => Promise<void>,
): Promise<void> {
  const db = openData(dataDir, PACKAGE_ROOT);
  try {
    await work(createStore(db));
  } finally {
    await db.$disconnect();
  }
}
