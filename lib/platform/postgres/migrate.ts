// Applies prisma/postgres/migrations. Each has the name of the SQLite migration with the same result.
import { randomUUID } from "node:crypto";
import type pg from "pg";
import { BelayError, sha256 } from "@/lib/base";
import type { Applied, Migration } from "@/lib/platform/storage";

const HISTORY_TABLE = `CREATE TABLE IF NOT EXISTS "_prisma_migrations" (
  "id" VARCHAR(36) PRIMARY KEY,
  "checksum" VARCHAR(64) NOT NULL,
  "finished_at" TIMESTAMPTZ,
  "migration_name" VARCHAR(255) NOT NULL,
  "logs" TEXT,
  "rolled_back_at" TIMESTAMPTZ,
  "started_at" TIMESTAMPTZ NOT NULL DEFAULT now(),
  "applied_steps_count" INTEGER NOT NULL DEFAULT 0
)`;

const ADD_TO_HISTORY = `INSERT INTO "_prisma_migrations"
  (id, checksum, migration_name, finished_at, applied_steps_count) VALUES ($1, $2, $3, now(), 1)`;

/** Oldest first. Many programs read DATABASE_URL, so another one's database is refused. */
export async function readApplied(client: pg.Client): Promise<Applied[]> {
  const { rows } = await client.query<{ name: string }>(
    "SELECT tablename AS name FROM pg_tables WHERE schemaname = 'public' ORDER BY 1",
  );
  const tables = rows.map(({ name }) => name);
  if (tables.length === 0) return [];
  if (!["_prisma_migrations", "Approval", "RuleVersion"].every((name) => tables.includes(name))) {
    throw new BelayError(
      "unavailable",
      `DATABASE_URL names a database with another program's tables, such as ${tables[0]}. Belay ` +
        "has not changed it. Name an empty database, or unset DATABASE_URL to use SQLite.",
    );
  }
  const history = "SELECT migration_name AS name, checksum FROM _prisma_migrations ORDER BY 1";
  return (await client.query<Applied>(history)).rows;
}

/** All of them and `andThen`, or nothing. */
export async function applyMigrations(
  client: pg.Client,
  pending: Migration[],
  andThen?: () => Promise<void>,
): Promise<void> {
  await client.query("BEGIN");
  try {
    await client.query(HISTORY_TABLE);
    for (const { name, sql } of pending) {
      await client.query(sql);
      await client.query(ADD_TO_HISTORY, [randomUUID(), sha256(sql), name]);
    }
    await andThen?.();
    await client.query("COMMIT");
  } catch (error) {
    await client.query("ROLLBACK").catch(() => undefined);
    throw error;
  }
}

/** Sets up an empty database, with whatever `fill` adds. Returns its identity, which no copy takes along. */
export async function createSchema(
  client: pg.Client,
  migrations: Migration[],
  fill?: () => Promise<void>,
): Promise<string> {
  await applyMigrations(client, migrations, async () => {
    await client.query("CREATE TABLE _identity (id TEXT PRIMARY KEY)");
    await client.query("INSERT INTO _identity VALUES ($1)", [randomUUID()]);
    await fill?.();
  });
  return readIdentity(client);
}

export async function readIdentity(client: pg.Client): Promise<string> {
  return String((await client.query("SELECT id FROM _identity")).rows[0]?.id);
}
