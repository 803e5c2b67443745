// Migrations and a practice host take longer than most tests, so tests get copies of one data folder.
import { cpSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { closeContext, openContext } from "@/lib/edges/server";
import { PACKAGE_ROOT } from "./database";

/** Makes `dataDir` as a first start on SQLite leaves it. */
export async function copyUsedFolder(dataDir: string) {
  // Practice files are named after their dates, so each day has its own.
  const today = new Date().toISOString().slice(0, 10);
  const original = join(process.env.BELAY_TEST_RUN_FOLDER!, `${process.pid}-${today}`);
  if (!existsSync(original)) {
    const options = { packageRoot: PACKAGE_ROOT, dataDir: original, useModel: false, env: {} };
    await closeContext(await openContext(options));
  }
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  cpSync(original, dataDir, { recursive: true, preserveTimestamps: true });
}
