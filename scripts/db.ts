// `npm run db -- check` fails when the schema has changes with no migration; `new NAME` writes one.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { readMigrations } from "@/lib/db/migrate";
import { diffSchema } from "./schema-diff";

const [action, name] = process.argv.slice(2);
const sql = await diffSchema(readMigrations("."), readFileSync("prisma/schema.prisma", "utf8"));

if (sql === null) {
  console.log("The migrations and the schema agree.");
} else if (action === "new" && name) {
  const stamp = new Date().toISOString().replace(/\D/g, "").slice(0, 14);
  const folder = `prisma/migrations/${stamp}_${name}`;
  mkdirSync(folder);
  writeFileSync(`${folder}/migration.sql`, sql);
  console.log(`Wrote ${folder}.`);
} else {
  console.error(`${sql}\nThese changes have no migration. Run \`npm run db -- new NAME\`.`);
  process.exitCode = 1;
}
