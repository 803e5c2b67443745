// A hold is money set aside for a paid model call. It is replaced by what the call cost, or charged
// in full if the call's process dies.
import type { ModelCall, Store, Tx } from "@/lib/platform/db";
import { type Chore, keepRenewing, LEASE_MS } from "@/lib/platform/jobs";
import { readBudget, REVIEW_TIER } from "./budget";
import { warnOfCaps } from "./warn";

export type Settlement = { charge: "billed"; cost: number } | { charge: "assumed" | "released" };

const LOST = "Belay stopped before the answer came.";

export function holdDeadline(): Date {
  return new Date(Date.now() + LEASE_MS);
}

/** Keeps a hold from being swept. Returns a function that ends that. */
export function renewHold(db: Tx, id: number): () => void {
  const where = { id, charge: "held" } as const;
  return keepRenewing(() =>
    db.modelCall.updateMany({ where, data: { heldUntil: holdDeadline() } }),
  );
}

/**
 * Moves a paid call on from the charge that `call` shows, and does nothing if another process has
 * moved it since. True if that led to a warning.
 */
export async function settle(tx: Tx, call: ModelCall, settlement: Settlement): Promise<boolean> {
  const { id, month, tier, hold } = call;
  const { charge } = settlement;
  const cost = charge === "billed" ? BigInt(settlement.cost) : charge === "assumed" ? hold : 0n;
  const { count } = await tx.modelCall.updateMany({
    where: { id, charge: call.charge },
    data: { charge, cost, heldUntil: null },
  });
  if (count === 0) return false;

  const taken = { increment: cost - (call.charge === "held" ? hold : call.cost) };
  const spent = { increment: cost - call.cost };
  const review = tier === REVIEW_TIER ? { reviewTaken: taken, reviewSpent: spent } : {};
  const totals = await tx.budgetMonth.update({
    where: { month },
    data: { overallTaken: taken, overallSpent: spent, ...review },
  });
  return warnOfCaps(tx, await readBudget(tx), totals);
}

/** Charges in full every hold that nobody renews: its request may well have been served. */
export async function sweepHolds(store: Store): Promise<void> {
  const lapsed = { heldUntil: { lt: new Date() } };
  if ((await store.db.modelCall.count({ where: lapsed })) === 0) return;
  await store.transact(async (tx) => {
    const calls = await tx.modelCall.findMany({ where: lapsed });
    await tx.modelCall.updateMany({ where: lapsed, data: { error: LOST } });
    for (const call of calls) await settle(tx, call, { charge: "assumed" });
  });
}

export function watchHolds(store: Store): Chore {
  return { everyMs: LEASE_MS, round: () => sweepHolds(store) };
}
