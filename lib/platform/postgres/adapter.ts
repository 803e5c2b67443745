import { PrismaPg } from "@prisma/adapter-pg";
import { oneAtATime } from "@/lib/base";
import { type PrismaClient, TRANSACTION_OPTIONS } from "@/lib/platform/db";
import { openPool, SILENCE_MS } from "./connection";
import { PrismaClient as PostgresClient } from "./generated/client";

type Adapter = Awaited<ReturnType<PrismaPg["connect"]>>;
type Transaction = Awaited<ReturnType<Adapter["startTransaction"]>>;
type Query = Parameters<Adapter["queryRaw"]>[0];

const CONNECTIONS = 8;
/** The timeout frees the lock of a process that froze while it held it. */
const TAKE_TURN = `SET LOCAL idle_in_transaction_session_timeout = '30s';
  DO $$ BEGIN PERFORM pg_advisory_xact_lock(hashtext('belay: writing')); END $$`;
const READS = /^\s*(?:SELECT|WITH RECURSIVE)\b/;

export function connectPostgres(url: string): PrismaClient {
  const adapter = new SerialPostgres(openPool(url, CONNECTIONS, SILENCE_MS), {
    disposeExternalPool: true,
  });
  // Both clients are made from the one schema, so they differ only in filters that Belay avoids.
  return new PostgresClient({ adapter, transactionOptions: TRANSACTION_OPTIONS }) as never;
}

/**
 * Writers take turns, as they do in SQLite, so what a transaction has read still holds when it
 * writes. They would queue at the event counter anyway, and this way none can deadlock.
 */
class SerialPostgres extends PrismaPg {
  override async connect(): Promise<Adapter> {
    const adapter = await super.connect();
    const [begin, read] = [adapter.startTransaction.bind(adapter), adapter.queryRaw.bind(adapter)];

    adapter.startTransaction = async () => {
      const tx = await begin();
      const [query, execute] = [tx.queryRaw.bind(tx), tx.executeRaw.bind(tx)];
      // Prisma sends a row's relations all at once, and a connection takes one query at a time.
      const inTurn = oneAtATime();
      tx.queryRaw = (it) => inTurn(() => query(storable(it)));
      tx.executeRaw = (it) => inTurn(() => execute(storable(it)));
      await orRollBack(tx, () => execute(plain(TAKE_TURN)));
      return tx;
    };

    async function write<T>(work: (tx: Transaction) => Promise<T>): Promise<T> {
      const tx = await adapter.startTransaction();
      const result = await orRollBack(tx, () => work(tx));
      await orRollBack(tx, () => tx.executeRaw(plain("COMMIT")));
      await tx.commit();
      return result;
    }
    adapter.executeRaw = (it) => write((tx) => tx.executeRaw(it));
    adapter.queryRaw = (it) =>
      READS.test(it.sql) ? read(storable(it)) : write((tx) => tx.queryRaw(it));
    return adapter;
  }
}

/** The adapter's own `rollback` and `commit` only give the connection back. */
async function orRollBack<T>(tx: Transaction, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    await tx.executeRaw(plain("ROLLBACK")).catch(() => undefined);
    await tx.rollback();
    throw error;
  }
}

function plain(sql: string): Query {
  return { sql, args: [], argTypes: [] };
}

/** PostgreSQL refuses a NUL in text. */
function storable(query: Query): Query {
  const args = query.args.map((it) =>
    typeof it === "string" ? it.replaceAll("\0", "\uFFFD") : it,
  );
  return { ...query, args };
}
