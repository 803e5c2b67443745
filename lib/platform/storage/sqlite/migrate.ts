// Applies prisma/migrations without Prisma's native engine, whose download many networks forbid.
// `_prisma_migrations` keeps the shape that Prisma's own tools expect.
import { randomUUID } from "node:crypto";
import type Database from "libsql";
import { sha256 } from "@/lib/base";
import { type Applied, type Migration, notYetApplied } from "../migrations";

const HISTORY_TABLE = `CREATE TABLE IF NOT EXISTS "_prisma_migrations" (
  "id" TEXT PRIMARY KEY NOT NULL,
  "checksum" TEXT NOT NULL,
  "finished_at" DATETIME,
  "migration_name" TEXT NOT NULL,
  "logs" TEXT,
  "rolled_back_at" DATETIME,
  "started_at" DATETIME NOT NULL DEFAULT current_timestamp,
  "applied_steps_count" INTEGER UNSIGNED NOT NULL DEFAULT 0
)`;

const ADD_TO_HISTORY = `INSERT INTO _prisma_migrations
  (id, checksum, migration_name, finished_at, applied_steps_count)
  VALUES (?, ?, ?, current_timestamp, 1)`;

/** All pending migrations, or none. */
export function migrate(connection: Database.Database, migrations: Migration[]): void {
  // With foreign keys on, rebuilding a table would cascade deletes.
  connection.exec("PRAGMA foreign_keys=OFF; BEGIN IMMEDIATE");
  try {
    connection.exec(HISTORY_TABLE);
    const pending = findPending(connection, migrations);
    for (const { name, sql } of pending) {
      connection.exec(sql);
      connection.prepare(ADD_TO_HISTORY).run([randomUUID(), sha256(sql), name]);
    }
    if (pending.length > 0 && connection.prepare("PRAGMA foreign_key_check").all().length > 0) {
      throw new Error("a migration would leave rows that point at nothing");
    }
    connection.exec("COMMIT");
  } catch (error) {
    if (connection.inTransaction) connection.exec("ROLLBACK");
    throw error;
  }
}

/** Refuses a database that these migrations did not make. */
export function findPending(connection: Database.Database, migrations: Migration[]): Migration[] {
  const history = "SELECT 1 FROM sqlite_master WHERE name = '_prisma_migrations'";
  if (connection.prepare(history).all().length === 0) return migrations;
  const applied = connection
    .prepare("SELECT migration_name AS name, checksum FROM _prisma_migrations")
    .all() as Applied[];
  return notYetApplied(migrations, applied);
}
