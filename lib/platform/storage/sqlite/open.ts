import { pathToFileURL } from "node:url";
import Database from "libsql";
import { BelayError, isBelayError, messageOf } from "@/lib/base";
import { PrismaClient, TRANSACTION_OPTIONS } from "@/lib/platform/db";
import type { Migration } from "../migrations";
import { DurableSqlite } from "./adapter";
import { findPending, migrate } from "./migrate";

const BUSY_TIMEOUT_MS = 5000;

/** Checks the file, brings it up to date and connects. A file that fails is left as it was. */
export function openDatabase(
  file: string,
  migrations: Migration[],
  aroundUpgrade: (upgrade: () => void) => void = (upgrade) => upgrade(),
): PrismaClient {
  withCheckedFile(file, (connection) => {
    const pending = findPending(connection, migrations).length;
    if (pending > 0 && pending < migrations.length)
      aroundUpgrade(() => migrate(connection, migrations));
    else migrate(connection, migrations);
    connection.exec("PRAGMA journal_mode=WAL");
  });
  return connectSqlite(file);
}

export function connectSqlite(file: string, busyTimeoutMs: number = BUSY_TIMEOUT_MS): PrismaClient {
  return new PrismaClient({
    adapter: new DurableSqlite({ url: pathToFileURL(file).href, timeout: busyTimeoutMs }),
    transactionOptions: TRANSACTION_OPTIONS,
  });
}

/** Opens the file for `use` once SQLite finds it sound, and explains any failure. */
export function withCheckedFile<T>(file: string, use: (connection: Database.Database) => T): T {
  let connection: Database.Database | undefined;
  try {
    connection = new Database(file, { timeout: BUSY_TIMEOUT_MS });
    const [[finding]] = connection.prepare("PRAGMA quick_check(1)").raw().all() as [[string]];
    if (finding !== "ok") throw new Error(`malformed: ${finding.replaceAll("\n", " ")}`);
    return use(connection);
  } catch (error) {
    throw isBelayError(error) ? error : explain(file, error);
  } finally {
    connection?.close();
  }
}

/** Gives `use` the database as it is at one moment, read-only, while a server goes on writing. */
export async function withSnapshot<T>(
  file: string,
  use: (connection: Database.Database) => Promise<T>,
): Promise<T> {
  let connection: Database.Database | undefined;
  try {
    connection = new Database(`${pathToFileURL(file).href}?mode=ro`, { timeout: BUSY_TIMEOUT_MS });
    connection.exec("BEGIN");
    return await use(connection);
  } catch (error) {
    throw isBelayError(error) ? error : explain(file, error);
  } finally {
    if (connection?.inTransaction) connection.exec("ROLLBACK");
    connection?.close();
  }
}

function explain(file: string, cause: unknown): BelayError {
  const detail = messageOf(cause);
  const message = /malformed|not a database|corrupt/i.test(detail)
    ? `The database ${file} is damaged (${detail}). Belay has not changed it. Restore it from a ` +
      "backup, salvage it with `sqlite3 FILE .recover`, or move its whole folder aside to start afresh."
    : `The database ${file} cannot be opened (${detail}). Check that its disk has space, that ` +
      "this user may write there, and that no other program holds it locked.";
  return new BelayError("unavailable", message, { cause });
}
