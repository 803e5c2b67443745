// `npm run db -- check` fails when the schema has changes with no migration; `new NAME` writes one
// for each database, under the same name.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { MIGRATIONS, readMigrations } from "@/lib/platform/storage";
import { derivePostgresSchema, POSTGRES_SCHEMA } from "./postgres-schema";
import { diffMigrations, diffSchemas } from "./schema-diff";

const [action, name] = process.argv.slice(2);
const [migrated, derived] = [readFileSync(POSTGRES_SCHEMA, "utf8"), derivePostgresSchema()];
const sqlite = await diffMigrations(
  readMigrations("."),
  readFileSync("prisma/schema.prisma", "utf8"),
);
const postgres = await diffSchemas(migrated, derived);

function write(parent: string, folder: string, sql: string | null): void {
  mkdirSync(`${parent}/${folder}`);
  writeFileSync(
    `${parent}/${folder}/migration.sql`,
    sql ?? "-- Nothing changes in this database.\n",
  );
  console.log(`Wrote ${parent}/${folder}.`);
}

// PostgreSQL's client is made from its schema, so that follows changes that need no SQL too.
if (action === "new" && (name || !(sqlite ?? postgres))) writeFileSync(POSTGRES_SCHEMA, derived);

if (sqlite === null && postgres === null && (action === "new" || migrated === derived)) {
  console.log("The migrations and the schema agree.");
} else if (action === "new" && name) {
  const folder = `${new Date().toISOString().replace(/\D/g, "").slice(0, 14)}_${name}`;
  write(MIGRATIONS.sqlite, folder, sqlite);
  write(MIGRATIONS.postgres, folder, postgres);
} else {
  console.error(sqlite ?? postgres ?? `${POSTGRES_SCHEMA} is behind.`);
  console.error("The schema has changed. Run `npm run db -- new NAME`.");
  process.exitCode = 1;
}
