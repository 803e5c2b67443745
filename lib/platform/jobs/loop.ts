// The loop behind every kind of job: claim a due row, keep its lease while it is worked on, release it.
import { randomUUID } from "node:crypto";
import { oneAtATime } from "@/lib/base";
import type { Store, TakeJob } from "@/lib/platform/db";
import { startChore, type Worker } from "./chore";
import { type JobTable, keepRenewing, Leases, type Row, type RowId, type Where } from "./leases";

/** With PostgreSQL, for rows that the queue gave to a process which died or had no room. */
const SWEEP_MS = 3000;
const LOST_LEASE_POLL_MS = 2000;

/** Work that waits in the rows of a table. Each row is worked on by one process at a time. */
export interface JobKind<T extends JobTable = JobTable> {
  table: T;
  /** With PostgreSQL, the graphile-worker task under which a trigger queues the table's rows. */
  task: string;
  /** With SQLite, how often to look for due rows, besides after each recorded change. */
  pollMs?: number;
  /** How many rows one process works on at once. By default, all that are due. */
  width?: number;
  leaseMs?: number;
  /** Stops the work if its lease is cleared or taken. By default it goes on, and takes it back. */
  haltsWhenLost?: boolean;
  due(now: Date): Where<T> | Promise<Where<T>>;
  /**
   * Must leave the row no longer due, unless more is to be done at once or `halt` has fired. If it
   * throws, the row is tried again when its lease has run out.
   */
  work(row: Row<T>, halt: AbortSignal): Promise<void>;
}

export function startLoop(store: Store, kind: JobKind): Worker & { take: TakeJob } {
  const leases = new Leases(store.db, kind.table, randomUUID(), kind.leaseMs);
  /** The rows whose work is under way, and whose leases are renewed. */
  const working = new Map<RowId, AbortController>();
  /** Those, and the rows that are being released. */
  const inHand = new Map<RowId, Promise<void>>();
  const inTurn = oneAtATime();
  let isStopping = false;

  function claim(now: Date, only?: RowId): Promise<void> {
    return inTurn(async () => {
      const most = kind.width && kind.width - inHand.size;
      if (isStopping || most === 0) return;
      const rows = await leases.claim(await kind.due(now), {
        only,
        except: [...inHand.keys()],
        most,
      });
      for (const row of rows) inHand.set(leases.idOf(row), carryOut(row));
    });
  }

  async function carryOut(row: Row<JobTable>): Promise<void> {
    const id = leases.idOf(row);
    const halt = new AbortController();
    if (isStopping) halt.abort();
    working.set(id, halt);
    let hasFailed = false;
    try {
      await kind.work(row, halt.signal);
    } catch (error) {
      hasFailed = !halt.signal.aborted;
      if (hasFailed) console.error(`The job "${kind.task} ${id}" will be tried again:`, error);
    }
    working.delete(id);
    if (!hasFailed) await leases.release(id).catch(console.error);
    inHand.delete(id);
    // There is room for the next row, and this one may have fallen due again meanwhile.
    looking.again();
  }

  async function haltLost(): Promise<void> {
    const before = new Map(working);
    for (const id of await leases.findLost([...before.keys()])) before.get(id)?.abort();
  }

  const looking = startChore(store, {
    everyMs: store.peers ? SWEEP_MS : (kind.pollMs ?? SWEEP_MS),
    followsChanges: !store.peers,
    round: () => claim(new Date()),
  });
  const watching = kind.haltsWhenLost
    ? startChore(store, { everyMs: LOST_LEASE_POLL_MS, followsChanges: true, round: haltLost })
    : undefined;
  const stopRenewing = keepRenewing(() => leases.renew([...working.keys()], !kind.haltsWhenLost));

  return {
    // This machine's clock may be behind the queue's.
    take: (id, dueAt) => claim(new Date(Math.max(dueAt.getTime(), Date.now())), id),
    async stop() {
      isStopping = true;
      for (const halt of working.values()) halt.abort();
      await Promise.all([looking.stop(), watching?.stop()]);
      await Promise.all(await inTurn(() => [...inHand.values()]));
      stopRenewing();
    },
  };
}
