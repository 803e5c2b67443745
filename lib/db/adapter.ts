import { PrismaLibSql } from "@prisma/adapter-libsql";
import { systemCode } from "@/lib/errors";

type Config = Parameters<PrismaLibSql["createClient"]>[0];
type Client = ReturnType<PrismaLibSql["createClient"]>;
type Statement = Parameters<Client["batch"]>[0][number] & { sql: string };
type Transaction = Awaited<ReturnType<Client["transaction"]>>;

// FULL, because "this command has started" must survive a power cut.
const PRAGMAS = "PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON;";

/**
 * The stock adapter can lose writes. It swaps connections after each transaction, which drops the
 * pragmas and leaks descriptors, and after one SQLITE_BUSY its writes succeed without committing.
 * This one keeps a single connection (Prisma locks it for the length of a transaction), takes the
 * write lock up front and replaces a connection that has met SQLITE_BUSY.
 */
export class DurableSqlite extends PrismaLibSql {
  override createClient(config: Config): Client {
    const client = super.createClient(config);
    const executeAsIs = client.execute.bind(client) as (
      statement: Statement | string,
    ) => ReturnType<Client["execute"]>;
    let hasPragmas = false;

    const execute: typeof executeAsIs = async (statement) => {
      if (!hasPragmas) await client.executeMultiple(PRAGMAS);
      hasPragmas = true;
      try {
        return await executeAsIs(statement);
      } catch (error) {
        if (systemCode(error) === "SQLITE_BUSY") {
          hasPragmas = false;
          await client.reconnect();
        }
        throw error;
      }
    };

    const rollback = async (): Promise<void> => {
      // SQLite has already rolled back by itself after some errors, such as a full disk.
      await executeAsIs("ROLLBACK").catch(() => undefined);
    };

    const commit = async (): Promise<void> => {
      try {
        await executeAsIs("COMMIT");
      } catch (error) {
        await rollback();
        throw error;
      }
    };

    client.execute = execute;
    client.transaction = async (): Promise<Transaction> => {
      await execute("BEGIN IMMEDIATE");
      // Prisma calls nothing else on a transaction.
      return { execute: executeAsIs, commit, rollback } as Transaction;
    };
    return client;
  }
}
