import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { BelayError, messageOf } from "@/lib/base";
import { secretFile } from "@/lib/platform/secret-file";
import {
  databaseFile,
  type DatabaseLocation,
  migrate,
  readMigrations,
} from "@/lib/platform/storage";
import { withClient } from "./connection";
import { inspect } from "./inspect";
import { copyToSqlite } from "./transfer";

/**
 * Gives `use` a SQLite data folder that holds the database as it was at one moment. So a backup has
 * one format, and needs no `pg_dump` of the server's version.
 */
export async function withSqliteCopy<T>(
  place: DatabaseLocation,
  use: (folder: string) => T | Promise<T>,
): Promise<T> {
  const folder = mkdtempSync(join(place.dataDir, ".export-"));
  try {
    await exportTo(databaseFile(folder), place);
    copyFileSync(secretFile(place.dataDir), secretFile(folder));
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function exportTo(file: string, place: DatabaseLocation): Promise<void> {
  const { url, dataDir, packageRoot } = place;
  return withClient(url, async (client) => {
    await client.query("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
    const { pending } = await inspect(client, place);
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
