import { PrismaLibSql } from "@prisma/adapter-libsql";
import { type Result, SqliteConnection } from "./connection";

type Config = Parameters<PrismaLibSql["createClient"]>[0];
type Client = ReturnType<PrismaLibSql["createClient"]>;

/**
 * The stock client can lose writes. It swaps connections after each transaction, which drops the
 * pragmas and leaks descriptors, and after one SQLITE_BUSY its writes succeed without committing.
 * This one keeps a single connection (Prisma locks it for the length of a transaction) and takes
 * the write lock up front.
 */
export class DurableSqlite extends PrismaLibSql {
  override createClient({ url, timeout }: Config): Client {
    const connection = new SqliteConnection(url, timeout);

    async function execute({ sql, args }: { sql: string; args?: unknown[] }): Promise<Result> {
      return connection.execute(sql, args);
    }

    async function rollback(): Promise<void> {
      // SQLite has already rolled back by itself after some errors, such as a full disk.
      await execute({ sql: "ROLLBACK" }).catch(() => undefined);
    }

    async function commit(): Promise<void> {
      try {
        connection.execute("COMMIT");
      } catch (error) {
        await rollback();
        throw error;
      }
    }

    async function transaction(): Promise<object> {
      connection.execute("BEGIN IMMEDIATE");
      return { execute, commit, rollback };
    }

    // Prisma calls nothing else.
    return { execute, transaction, close: () => connection.close() } as unknown as Client;
  }
}
