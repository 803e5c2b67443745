import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import Database from "libsql";

const BUSY_TIMEOUT_MS = 5000;

// The mark is in the copy itself, so Belay knows a backup however it was put back.
const MARK = `INSERT OR IGNORE INTO Setting (key, value) VALUES ('backup', ?)`;

/** Writes the database as it is at one moment to a new file, while a server goes on using it. */
export function copyDatabase(source: string, target: string, madeAt: Date): void {
  writeFileSync(target, "", { mode: 0o600 });
  run(`${pathToFileURL(source).href}?mode=ro`, "VACUUM INTO ?", target);
  run(target, MARK, JSON.stringify({ madeAt }));
}

function run(file: string, sql: string, value: string): void {
  const connection = new Database(file, { timeout: BUSY_TIMEOUT_MS });
  try {
    connection.prepare(sql).run([value]);
  } finally {
    connection.close();
  }
}
