import type { PrismaClient } from "@/lib/platform/db";
import {
  connectSqlite,
  databaseFile,
  findPending,
  findPostgres,
  readMigrations,
  requireWritable,
  withCheckedFile,
} from "@/lib/platform/storage";
import { PACKAGE_ROOT as packageRoot } from "./package-root";

const OLDER = "The next start upgrades it, and then its hosts can be checked.";

/** Throws what is wrong with it. `db` is missing unless this release can read it as it is. */
export async function lookAtDatabase(
  dataDir: string,
): Promise<{ detail: string; db?: PrismaClient }> {
  const url = findPostgres(dataDir, process.env);
  if (url) return lookAtPostgres(url, dataDir);
  requireWritable(dataDir);
  const file = databaseFile(dataDir);
  const pending = withCheckedFile(file, (db) => findPending(db, readMigrations(packageRoot)));
  const detail = `${file} is sound.`;
  return pending.length > 0
    ? { detail: `${detail} ${OLDER}` }
    : { detail, db: connectSqlite(file) };
}

async function lookAtPostgres(url: string, dataDir: string): ReturnType<typeof lookAtDatabase> {
  const { connectPostgres, inspect, nameDatabase, withClient } =
    await import("@/lib/platform/postgres");
  const { isEmpty, pending } = await withClient(url, (client) =>
    inspect(client, { url, dataDir, packageRoot }),
  );
  const detail = `${nameDatabase(url)} answers.`;
  if (pending.length === 0) return { detail, db: connectPostgres(url) };
  return { detail: `${detail} ${isEmpty ? "The first start sets it up." : OLDER}` };
}
