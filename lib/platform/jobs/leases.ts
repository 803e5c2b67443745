// A lease marks a row as one process's to work on. It runs out unless that process renews it, so
// another can take over after a crash.
import type { Prisma, Tx } from "@/lib/platform/db";

/** How long a crashed process keeps its jobs and hosts. */
export const LEASE_MS = 9000;

export const NO_LEASE = { leaseOwner: null, leaseUntil: null };

export type JobTable = "job" | "opinion" | "measurement" | "analysis" | "channel" | "chore";
export type Row<T extends JobTable> = Prisma.Result<Tx[T], object, "findFirstOrThrow">;
export type Where<T extends JobTable> = NonNullable<Prisma.Args<Tx[T], "findMany">["where"]>;
export type RowId = number | string;

/** What the job tables have in common. Prisma has no type for a table that is chosen by name. */
interface AnyTable<R> {
  findMany(query: object): Promise<R[]>;
  updateMany(change: { where: object; data: object }): Promise<{ count: number }>;
}

export function leaseFor(
  owner: string,
  leaseMs: number = LEASE_MS,
): { leaseOwner: string; leaseUntil: Date } {
  return { leaseOwner: owner, leaseUntil: new Date(Date.now() + leaseMs) };
}

export function notLeased(): { OR: [{ leaseUntil: null }, { leaseUntil: { lt: Date } }] } {
  return { OR: [{ leaseUntil: null }, { leaseUntil: { lt: new Date() } }] };
}

/**
 * Calls `renew` three times in each lease, until the returned function is called. It does not wait
 * for the last call, which may hang on a dead connection.
 */
export function keepRenewing(renew: () => Promise<unknown>): () => void {
  const timer = setInterval(() => void renew().catch(console.error), LEASE_MS / 3);
  return () => clearInterval(timer);
}

/** Frees the work of a crashed process at once. Only for when no other process can be running. */
export async function dropLeases(db: Tx): Promise<void> {
  await db.job.updateMany({ data: NO_LEASE });
  await db.host.updateMany({ data: NO_LEASE });
  await db.opinion.updateMany({ where: { status: "pending" }, data: NO_LEASE });
  await db.measurement.updateMany({ where: { status: "pending" }, data: NO_LEASE });
  await db.analysis.updateMany({ where: { endedAt: null }, data: NO_LEASE });
}

/** One owner's leases on the rows of one table. */
export class Leases<T extends JobTable> {
  private readonly rows: AnyTable<Row<T>>;
  private readonly key: string;

  constructor(
    db: Tx,
    table: T,
    private readonly owner: string,
    private readonly leaseMs?: number,
  ) {
    this.rows = db[table] as unknown as AnyTable<Row<T>>;
    this.key = table === "job" ? "runId" : "id";
  }

  idOf(row: Row<JobTable>): RowId {
    return "runId" in row ? row.runId : row.id;
  }

  /** Leases the free rows that match `due`, oldest first. Of two who try, one gets each row. */
  async claim(
    due: Where<T>,
    { only, except, most }: { only?: RowId; except?: RowId[]; most?: number } = {},
  ): Promise<Row<T>[]> {
    const free = (id: object): object => ({ AND: [due, notLeased(), { [this.key]: id }] });
    const found = await this.rows.findMany({
      where: free({ equals: only, notIn: except }),
      orderBy: { [this.key]: "asc" },
      take: most,
    });
    const claimed: Row<T>[] = [];
    for (const row of found) {
      const data = leaseFor(this.owner, this.leaseMs);
      const where = free({ equals: this.idOf(row) });
      if ((await this.rows.updateMany({ where, data })).count === 1)
        claimed.push({ ...row, ...data });
    }
    return claimed;
  }

  /** With `takesBack`, also a row that another owner claimed during a stall and has released. */
  async renew(ids: RowId[], takesBack: boolean): Promise<void> {
    if (ids.length === 0) return;
    const OR = [{ leaseOwner: this.owner }, ...(takesBack ? [notLeased()] : [])];
    const data = leaseFor(this.owner, this.leaseMs);
    await this.rows.updateMany({ where: { [this.key]: { in: ids }, OR }, data });
  }

  /** Those of `ids` that are no longer this owner's. */
  async findLost(ids: RowId[]): Promise<RowId[]> {
    if (ids.length === 0) return [];
    const where = { [this.key]: { in: ids }, leaseOwner: this.owner };
    const held = await this.rows.findMany({ where, select: { [this.key]: true } });
    return ids.filter((id) => !held.some((row) => this.idOf(row) === id));
  }

  async release(id: RowId): Promise<void> {
    const where = { [this.key]: id, leaseOwner: this.owner };
    await this.rows.updateMany({ where, data: NO_LEASE });
  }
}
