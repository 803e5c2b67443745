import { z } from "zod";
import { BelayError, rowId } from "@/lib/base";
import { type Author, recordEvent, type Requester, type Store, type Tx } from "@/lib/platform/db";
import { type Actor, forApprover, requireRole } from "@/lib/team/auth";
import { loadRun } from "./load";
import { describeEnding } from "./outcome";
import { endRun, updateOpenRun } from "./transitions";

export const cancelRun = forApprover(z.object({ runId: rowId }), (tx, actor, { runId }) =>
  cancel(tx, actor, runId),
);

/** For an emergency, beside the pause: ends every command that is running now. */
export async function cancelRunning(store: Store, actor: Actor): Promise<void> {
  requireRole(actor, "approver");
  await store.transact(async (tx) => {
    const running = await tx.run.findMany({ where: { status: "running" }, select: { id: true } });
    for (const { id } of running) await cancel(tx, actor, id);
  });
}

export async function cancel(tx: Tx, actor: Requester, runId: number): Promise<void> {
  const run = await loadRun(tx, runId);
  if (run.endedAt) throw new BelayError("conflict", `Run ${runId} has already ended.`);
  if (run.status === "unknown") {
    throw new BelayError("conflict", "A command's outcome is unknown. Settle it to end the run.");
  }
  if (run.cancelAsked) return;
  await updateOpenRun(tx, runId, { cancelAsked: true });
  if (run.status === "running") {
    // The worker ends the command, records what it did and then ends the run.
    await recordEvent(tx, { type: "run.cancel_asked", data: {}, runId, by: actor });
  } else {
    await endAsCancelled(tx, runId, undefined, actor);
  }
}

/** For a run that has no command running. `why` is added to its outcome. */
export async function endAsCancelled(tx: Tx, id: number, why?: string, by?: Author): Promise<void> {
  const run = await loadRun(tx, id);
  await endRun(tx, id, describeEnding({ ...run, cancelAsked: true }, why), by);
}

/** Gives `work` a signal that fires when a person cancels the run. */
export async function watchingCancel<T>(
  store: Store,
  runId: number,
  work: (cancelled: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const look = async (): Promise<void> => {
    if (await store.db.run.count({ where: { id: runId, cancelAsked: true } })) controller.abort();
  };
  const unsubscribe = store.onChange((change) => change === "state" && look().catch(console.error));
  try {
    await look();
    return await work(controller.signal);
  } finally {
    unsubscribe();
  }
}
