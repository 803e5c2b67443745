// A hold ends as what the call cost, or, when its process dies, as the whole hold.
import type { ModelCall, Store, Tx } from "@/lib/platform/db";
import { LEASE_MS } from "@/lib/platform/jobs";
import { readBudget, REVIEW_TIER } from "./budget";
import { warnOfCaps } from "./warn";

export type Settlement = { charge: "billed"; cost: number } | { charge: "assumed" | "released" };

const LOST = "Belay stopped before the answer came.";

export function holdDeadline(): Date {
  return new Date(Date.now() + LEASE_MS);
}

/** Keeps a hold from being swept. Returns a function that ends that. */
export function renewHold(db: Tx, id: number): () => void {
  const timer = setInterval(() => {
    db.modelCall
      .updateMany({ where: { id, charge: "held" }, data: { heldUntil: holdDeadline() } })
      .catch(console.error);
  }, LEASE_MS / 3);
  return () => clearInterval(timer);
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

/** Sweeps now and at intervals. */
export function watchHolds(store: Store): { stop(): Promise<void> } {
  let sweeping = Promise.resolve();
  const sweep = (): void => {
    sweeping = sweeping.then(() => sweepHolds(store)).catch(console.error);
  };
  const timer = setInterval(sweep, LEASE_MS);
  sweep();
  return {
    stop() {
      clearInterval(timer);
      return sweeping;
    },
  };
}
