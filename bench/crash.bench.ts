// On each database, Belay's disk is filled, and it is killed again and again while it works.
// `--sqlite` or `--postgres` picks one.
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createDatabase, startPostgres } from "@/lib/testing/postgres";
import { fillPostgresDisk, fillTheDisk } from "./crash/full-disk";
import { killRepeatedly } from "./crash/kills";
import { report } from "./report";

const disk = process.env.BELAY_SMALL_DISK ?? "";
const kills = process.argv.includes("--quick") ? 10 : 200;

if (!process.argv.includes("--postgres")) {
  console.log("SQLite: a full disk");
  report(await fillTheDisk(disk));
  console.log("\nSQLite: kill -9");
  report(await killRepeatedly(kills));
}
if (!process.argv.includes("--sqlite")) {
  console.log("\nPostgreSQL: a full disk");
  report(await fillPostgresDisk(disk));
  console.log("\nPostgreSQL: kill -9 of one of two processes");
  const postgres = await startPostgres(mkdtempSync(join(tmpdir(), "postgres-")));
  try {
    report(await killRepeatedly(kills, await createDatabase(postgres.url)));
  } finally {
    await postgres.close();
  }
}
