// Vitest's set-up for a run of the workflow tests on PostgreSQL.
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startPostgres } from "./postgres";

export default async function setUp() {
  const postgres = await startPostgres(mkdtempSync(join(tmpdir(), "belay-")));
  process.env.BELAY_TEST_POSTGRES = postgres.url;
  return postgres.close;
}
