import type { Job, Prisma, Tx } from "@/lib/platform/db";

/** How long a crashed process keeps its jobs and hosts. A live one renews well before. */
export const LEASE_MS = 9000;

export function leaseFor(owner: string): { leaseOwner: string; leaseUntil: Date } {
  return { leaseOwner: owner, leaseUntil: new Date(Date.now() + LEASE_MS) };
}

export const NO_LEASE = { leaseOwner: null, leaseUntil: null };

export function notLeased(): { OR: [{ leaseUntil: null }, { leaseUntil: { lt: Date } }] } {
  return { OR: [{ leaseUntil: null }, { leaseUntil: { lt: new Date() } }] };
}

export async function dropLeases(db: Tx): Promise<void> {
  await db.job.updateMany({ data: NO_LEASE });
  await db.host.updateMany({ data: NO_LEASE });
  await db.opinion.updateMany({ where: { status: "pending" }, data: NO_LEASE });
  await db.measurement.updateMany({ where: { status: "pending" }, data: NO_LEASE });
  await db.analysis.updateMany({ where: { endedAt: null }, data: NO_LEASE });
}

/** Makes a run due now, or every open run when none is named. */
export async function wake(tx: Tx, runId?: number): Promise<void> {
  await tx.job.updateMany({
    where: { runId },
    data: { dueAt: new Date(), wakeCount: { increment: 1 } },
  });
}

export function isDue(): Prisma.JobWhereInput {
  return { dueAt: { lte: new Date() } };
}

export async function claimJobs(
  db: Tx,
  owner: string,
  which: Prisma.JobWhereInput,
): Promise<Job[]> {
  const due = await db.job.findMany({
    where: { ...which, ...notLeased() },
    orderBy: { runId: "asc" },
  });
  const claimed: Job[] = [];
  for (const job of due) {
    const { count } = await db.job.updateMany({
      where: { runId: job.runId, ...notLeased() },
      data: leaseFor(owner),
    });
    if (count === 1) claimed.push(job);
  }
  return claimed;
}

/** Also takes back one that another worker took during a stall, and has put down again. */
export async function renewJobs(db: Tx, owner: string, runIds: number[]): Promise<void> {
  await db.job.updateMany({
    where: { runId: { in: runIds }, OR: [{ leaseOwner: owner }, notLeased()] },
    data: leaseFor(owner),
  });
}

/** Puts a job to sleep until `dueAt`, unless it was woken while in hand. */
export async function releaseJob(
  db: Tx,
  owner: string,
  { runId, wakeCount }: Job,
  dueAt: Date | null,
): Promise<void> {
  const mine = { runId, leaseOwner: owner };
  const { count } = await db.job.updateMany({
    where: { ...mine, wakeCount },
    data: { ...NO_LEASE, dueAt },
  });
  if (count === 0) await db.job.updateMany({ where: mine, data: NO_LEASE });
}
