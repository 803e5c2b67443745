import { randomUUID } from "node:crypto";
import type { Tx } from "@/lib/db/store";
import { LEASE_MS, leaseFor, NO_LEASE, notLeased } from "./queue";

/** Runs `work` while nothing else may run on the host. Returns false, at once, if it is taken. */
export async function withHostLease(
  db: Tx,
  hostId: number,
  work: () => Promise<void>,
): Promise<boolean> {
  const owner = randomUUID();
  const { count } = await db.host.updateMany({
    where: { id: hostId, ...notLeased() },
    data: leaseFor(owner),
  });
  if (count === 0) return false;

  const mine = { id: hostId, leaseOwner: owner };
  const renewal = setInterval(() => {
    db.host.updateMany({ where: mine, data: leaseFor(owner) }).catch(console.error);
  }, LEASE_MS / 3);
  try {
    await work();
    return true;
  } finally {
    clearInterval(renewal);
    await db.host.updateMany({ where: mine, data: NO_LEASE });
  }
}
