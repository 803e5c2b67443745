// The database under a workflow test: SQLite, or PostgreSQL where the run's set-up started one.
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { databaseFile } from "@/lib/platform/storage";
import { createDatabase, dropDatabase } from "./postgres";

export const PACKAGE_ROOT = join(import.meta.dirname, "..", "..");

const POSTGRES = process.env.BELAY_TEST_POSTGRES;

const databases = new Map<string, string>();

/** DATABASE_URL for a data folder. One that is opened again has the database that it had. */
export async function databaseOf(dataDir: string) {
  if (POSTGRES && !databases.has(dataDir)) {
    const url = await createDatabase(POSTGRES);
    databases.set(dataDir, url);
    onTestFinished(() => dropDatabase(url));
  }
  return databases.get(dataDir);
}

/** Gives `use` the database's file, or for PostgreSQL a copy of it as one. */
export async function withDatabaseFile<T>(dataDir: string, use: (file: string) => T) {
  const url = databases.get(dataDir);
  if (!url) return use(databaseFile(dataDir));
  const { withSqliteCopy } = await import("@/lib/platform/postgres/export");
  const place = { url, dataDir, packageRoot: PACKAGE_ROOT };
  return withSqliteCopy(place, (copy) => use(databaseFile(copy)));
}
