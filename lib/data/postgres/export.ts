import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { notYetApplied, readMigrations } from "@/lib/db/history";
import { migrate } from "@/lib/db/migrate";
import { nameDatabase, withClient } from "@/lib/db/postgres/connection";
import { readApplied } from "@/lib/db/postgres/migrate";
import { copyToSqlite } from "@/lib/db/postgres/transfer";
import { BelayError, messageOf } from "@/lib/errors";
import { databaseFile, secretFile } from "../folder";
import type { Place } from "../location";

/**
 * Gives `use` a SQLite data folder that holds the database as it was at one moment. So a backup has
 * one format, and needs no `pg_dump` of the server's version.
 */
export async function withSqliteCopy<T>(
  place: Place,
  use: (folder: string) => T | Promise<T>,
): Promise<T> {
  const folder = mkdtempSync(join(place.dataDir, ".export-"));
  try {
    copyFileSync(secretFile(place.dataDir), secretFile(folder));
    await exportTo(databaseFile(folder), place);
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function exportTo(file: string, { url, dataDir, packageRoot }: Place): Promise<void> {
  return withClient(url, async (client) => {
    await client.query("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
    const applied = await readApplied(client);
    const pending = notYetApplied(readMigrations(packageRoot, "postgres"), applied);
    if (applied.length === 0) throw new BelayError("not_found", `${nameDatabase(url)} is empty.`);
    const migrations = readMigrations(packageRoot).filter(
      ({ name }) => !pending.some((it) => it.name === name),
    );

    const sqlite = new Database(file);
    try {
      migrate(sqlite, migrations);
      sqlite.exec("PRAGMA foreign_keys=OFF; BEGIN");
      await copyToSqlite(client, sqlite);
      sqlite.exec("COMMIT");
    } catch (cause) {
      const message = `The database could not be copied (${messageOf(cause)}). Check that ${dataDir} has room for all of it.`;
      throw new BelayError("unavailable", message, { cause });
    } finally {
      sqlite.close();
    }
  });
}
