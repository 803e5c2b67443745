import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { createDatabase, type Postgres, startPostgres } from "./postgres";

/** One server for the tests of a `describe`. */
export function servePostgresToAll() {
  let folder: string;
  let postgres: Postgres;
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), "belay-"));
    postgres = await startPostgres(folder);
  });
  afterAll(async () => {
    await postgres.close();
    rmSync(folder, { recursive: true });
  });
  return { current: () => postgres, newDatabase: () => createDatabase(postgres.url) };
}
