// For commands that work on the data folder, whether or not Belay runs.
import { existsSync } from "node:fs";
import { BelayError } from "@/lib/base";
import { createStore, type Store } from "@/lib/platform/db";
import {
  databaseFile,
  findLoss,
  findPostgres,
  openData,
  requireNotLost,
  usesPostgres,
} from "@/lib/platform/storage";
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
  const db = url ? await openShared(url, dataDir) : openData(dataDir, packageRoot);
  try {
    await work(createStore(db));
  } finally {
    await db.$disconnect();
  }
}

async function openShared(url: string, dataDir: string): Promise<Store["db"]> {
  const { openPostgres } = await import("@/lib/platform/postgres");
  return openPostgres({ url, dataDir, packageRoot });
}

/** Gives `use` the data folder, or for PostgreSQL a copy that is one like it. */
export async function asSqlite<T>(
  dataDir: string,
  use: (folder: string) => T | Promise<T>,
): Promise<T> {
  const url = usesPostgres(dataDir) && findPostgres(dataDir, process.env);
  if (!url) return use(dataDir);
  const { withSqliteCopy } = await import("@/lib/platform/postgres");
  return withSqliteCopy({ url, dataDir, packageRoot }, use);
}
