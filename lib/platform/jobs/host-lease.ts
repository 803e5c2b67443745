import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { type Host, onMachineOf, type Tx } from "@/lib/platform/db";
import { keepRenewing, LEASE_MS, leaseFor, NO_LEASE, notLeased } from "./leases";

/** Runs `work` while nothing else may run on the host. Returns false, at once, if it is taken. */
export async function withHostLease(
  db: Tx,
  host: Pick<Host, "kind" | "hostKey">,
  work: () => Promise<void>,
): Promise<boolean> {
  // Hosts on one machine share the first one's lease.
  const { id: hostId } = await db.host.findFirstOrThrow({
    where: onMachineOf(host),
    orderBy: { id: "asc" },
  });
  const owner = randomUUID();
  const { count } = await db.host.updateMany({
    where: { id: hostId, ...notLeased() },
    data: leaseFor(owner),
  });
  if (count === 0) return false;

  const mine = { id: hostId, leaseOwner: owner };
  const stopRenewing = keepRenewing(() =>
    db.host.updateMany({ where: mine, data: leaseFor(owner) }),
  );
  try {
    await work();
    return true;
  } finally {
    stopRenewing();
    await db.host.updateMany({ where: mine, data: NO_LEASE });
  }
}

/** Whether a live process holds the host. After a stall of the database, it gets time to say so. */
export async function isHostHeld(db: Tx, host: Pick<Host, "kind" | "hostKey">): Promise<boolean> {
  const isLeased = async (): Promise<boolean> =>
    (await db.host.count({ where: { ...onMachineOf(host), leaseUntil: { gt: new Date() } } })) > 0;
  return (await isLeased()) || setTimeout(LEASE_MS / 2).then(isLeased);
}
