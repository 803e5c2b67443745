import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import Database from "libsql";
import { formatUtc } from "@/lib/base";

const BUSY_TIMEOUT_MS = 5000;

// The copy itself is disarmed, in terms that every release knows, so it repeats no command
// whichever of them is started on it. A copy of a copy keeps its date.
const CANCEL = "UPDATE Run SET cancelAsked = ? WHERE endedAt IS NULL";
const PAUSE = `INSERT INTO Setting (key, value) VALUES ('pause', ?)
  ON CONFLICT (key) DO UPDATE SET value = excluded.value
  WHERE json_extract(value, '$.backedUpAt') IS NULL`;

/** Writes the database as it is at one moment to a new file, while a server goes on using it. */
export function copyDatabase(source: string, target: string, backedUpAt: Date): void {
  writeFileSync(target, "", { mode: 0o600 });
  run(`${pathToFileURL(source).href}?mode=ro`, "VACUUM INTO ?", target);
  run(target, CANCEL, 1);
  run(target, PAUSE, JSON.stringify({ by: `a restore of ${nameBackup(backedUpAt)}`, backedUpAt }));
}

export function nameBackup(backedUpAt: Date): string {
  return `the backup of ${formatUtc(backedUpAt)} UTC`;
}

function run(file: string, sql: string, value: string | number): void {
  const connection = new Database(file, { timeout: BUSY_TIMEOUT_MS });
  try {
    connection.prepare(sql).run([value]);
  } finally {
    connection.close();
  }
}
