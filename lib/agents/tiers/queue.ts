// Opinions are leased rows, so one that a crash interrupts is asked for again.
import type { Approval, Host, Opinion, Run, Step, Store, Tx } from "@/lib/platform/db";
import { leaseFor, NO_LEASE, notLeased } from "@/lib/platform/jobs";

export type Claimed = Opinion & {
  approval: Approval & { step: Step & { run: Run & { host: Host } } };
};

const WITH_HOST = {
  approval: { include: { step: { include: { run: { include: { host: true } } } } } },
};

export async function claimOpinions(
  db: Tx,
  owner: string,
  tier: number,
  most: number,
): Promise<Claimed[]> {
  if (most <= 0) return [];
  const free = { status: "pending", approval: { status: "pending" }, ...notLeased() } as const;
  const due = await db.opinion.findMany({
    where: { tier, ...free },
    orderBy: { id: "asc" },
    take: most,
    include: WITH_HOST,
  });
  const claimed: Claimed[] = [];
  for (const opinion of due) {
    const where = { id: opinion.id, ...free };
    const { count } = await db.opinion.updateMany({ where, data: leaseFor(owner) });
    if (count === 1) claimed.push(opinion);
  }
  return claimed;
}

/** Nobody would read them, and they would cost money and the planner's time. */
export async function dropUnwanted(store: Store): Promise<void> {
  const where = {
    status: "pending",
    approval: { status: { not: "pending" } },
    ...notLeased(),
  } as const;
  if ((await store.db.opinion.count({ where })) === 0) return;
  await store.transact((tx) => tx.opinion.updateMany({ where, data: { status: "dropped" } }));
}

export async function renewOpinions(db: Tx, owner: string, ids: number[]): Promise<void> {
  await db.opinion.updateMany({
    where: { id: { in: ids }, leaseOwner: owner },
    data: leaseFor(owner),
  });
}

export async function releaseOpinion(db: Tx, owner: string, id: number): Promise<void> {
  await db.opinion.updateMany({ where: { id, leaseOwner: owner }, data: NO_LEASE });
}
