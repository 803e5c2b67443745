// Each open run has a `Job` row, which says when the run is next due.
import type { Job, Tx } from "@/lib/platform/db";
import { NO_LEASE } from "./leases";

/** Makes a run due now, or every open run when none is named. */
export async function wake(tx: Tx, runId?: number): Promise<void> {
  await tx.job.updateMany({
    where: { runId },
    data: { dueAt: new Date(), wakeCount: { increment: 1 } },
  });
}

/**
 * Puts a claimed run to sleep until `dueAt`, or with null until it is woken. A run that was woken
 * since the claim stays due.
 */
export async function sleepUntil(db: Tx, claimed: Job, dueAt: Date | null): Promise<void> {
  const { runId, leaseOwner, wakeCount } = claimed;
  await db.job.updateMany({
    where: { runId, leaseOwner, wakeCount },
    data: { ...NO_LEASE, dueAt },
  });
}
