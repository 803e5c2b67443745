// For commands that work on the data folder, whether or not Belay runs.
import { existsSync } from "node:fs";
import { databaseFile } from "@/lib/data/folder";
import { findLoss, requireNotLost } from "@/lib/data/intact";
import { findPostgres, usesPostgres } from "@/lib/data/location";
import { openData } from "@/lib/data/open";
import { createStore, type Store } from "@/lib/db/store";
import { BelayError } from "@/lib/errors";
import { findDataDir } from "./data-dir";
import { PACKAGE_ROOT as packageRoot } from "./package-root";

export function isUsed(dataDir: string): boolean {
  return existsSync(databaseFile(dataDir)) || usesPostgres(dataDir) || !!findLoss(dataDir);
}

export function findUsedDataDir(flag?: string): string {
  const dataDir = findDataDir(flag);
  if (!usesPostgres(dataDir)) requireNotLost(dataDir);
  if (isUsed(dataDir)) return dataDir;
  throw new BelayError(
    "not_found",
    `There is no database at ${databaseFile(dataDir)}. Name its folder with --data.`,
  );
}

export async function withStore(
  dataDir: string,
  work: (store: Store) => Promise<void>,
): Promise<void> {
  const url = findPostgres(dataDir, process.env);
  const db = url
    ? await (await import("@/lib/data/postgres/open")).openPostgres({ url, dataDir, packageRoot })
    : openData(dataDir, packageRoot);
  try {
    await work(createStore(db));
  } finally {
    await db.$disconnect();
  }
}

/** Gives `use` the data folder, or for PostgreSQL a copy that is one like it. */
export async function asSqlite<T>(
  dataDir: string,
  use: (folder: string) => T | Promise<T>,
): Promise<T> {
  const url = usesPostgres(dataDir) && findPostgres(dataDir, process.env);
  if (!url) return use(dataDir);
  const { withSqliteCopy } = await import("@/lib/data/postgres/export");
  return withSqliteCopy({ url, dataDir, packageRoot }, use);
}
