// The migrations that Belay ships, held against those that a database has had.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BelayError, sha256 } from "@/lib/base";

export interface Migration {
  name: string;
  sql: string;
}

export interface Applied {
  name: string;
  checksum: string;
}

export const MIGRATIONS = { sqlite: "prisma/migrations", postgres: "prisma/postgres/migrations" };

export function readMigrations(
  packageRoot: string,
  database: keyof typeof MIGRATIONS = "sqlite",
): Migration[] {
  const folder = join(packageRoot, MIGRATIONS[database]);
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => entry.name)
    .sort()
    .map((name) => ({ name, sql: readFileSync(join(folder, name, "migration.sql"), "utf8") }));
}

/** Refuses a history that these migrations did not make. */
export function notYetApplied(migrations: Migration[], applied: Applied[]): Migration[] {
  for (const { name, checksum } of applied) {
    const known = migrations.find((migration) => migration.name === name);
    if (!known) {
      throw new BelayError(
        "unavailable",
        `The database was written by a newer Belay (migration ${name}). Upgrade Belay to open it, ` +
          "or restore a backup from before that upgrade.",
      );
    }
    if (sha256(known.sql) !== checksum) {
      throw new BelayError(
        "unavailable",
        `Migration ${name} was edited after it was applied. Restore that file or reinstall Belay.`,
      );
    }
  }
  return migrations.filter(({ name }) => !applied.some((row) => row.name === name));
}
