// Drops a context that has gone wrong: automatically the first time, then only if a person asks.
import { z } from "zod";
import { BelayError, rowId } from "@/lib/base";
import { newExpiry, voidApproval } from "@/lib/operations/approvals";
import { type LoadedRun, loadRun, updateOpenRun, withdrawSteps } from "@/lib/operations/runs";
import { type Author, recordEvent, type Signal, type TextOrigin, type Tx } from "@/lib/platform/db";
import { wake } from "@/lib/platform/jobs";
import { forApprover } from "@/lib/team/auth";
import { notify } from "@/lib/team/notifications";
import type { Transcript } from "./read";

/** How many signals cause a fresh context. One alone can be chance. */
export const SIGNALS_TO_RECOVER = 2;

const refreshInput = z.object({
  runId: rowId,
  discard: z
    .array(
      z.union(
        [z.enum(["paste", "earlier"]), rowId],
        "Discard the paste, an earlier run, or a command's output.",
      ),
    )
    .default([]),
});

export async function recordSignals(
  tx: Tx,
  about: { runId: number; stepId?: number },
  signals: Signal[],
): Promise<void> {
  for (const data of signals) await recordEvent(tx, { type: "context.signalled", data, ...about });
}

/** Throws if the context was dropped after the transcript was read, so a stale plan is not used. */
export async function requireSameContext(
  tx: Tx,
  runId: number,
  { refreshes }: Transcript,
): Promise<void> {
  if ((await tx.event.count({ where: { runId, type: "context.refreshed" } })) !== refreshes)
    throw new BelayError("conflict", `Run ${runId} has a fresh context.`);
}

export async function recover(tx: Tx, run: LoadedRun, transcript: Transcript): Promise<void> {
  await requireSameContext(tx, run.id, transcript);
  if (transcript.refreshes === 0) return refresh(tx, run, [], "system");

  const runId = run.id;
  await updateOpenRun(tx, runId, { status: "held", heldUntil: await newExpiry(tx) });
  await recordEvent(tx, { type: "context.held", data: {}, runId });
  await notify(tx, {
    type: "run.held",
    summary: `Run ${runId} on ${run.host.name} needs a look`,
    details: ["Its planner got lost again after a fresh context.", `Task: ${run.title}`],
    path: `/runs/${runId}`,
    data: { runId, host: run.host.name },
  });
}

export const refreshContext = forApprover(refreshInput, async (tx, actor, { runId, discard }) => {
  const run = await loadRun(tx, runId);
  if (run.kind !== "task" || run.endedAt || run.status === "unknown")
    throw new BelayError("conflict", `Run ${runId} has no more to plan. Start a new one.`);
  const last = run.steps.at(-1);
  if (last?.approval && /awaiting|ready/.test(last.status))
    await voidApproval(tx, last, last.approval, "It was planned in a context that was dropped.");
  await withdrawSteps(tx, runId);
  await refresh(tx, run, discard, actor);
  await wake(tx, runId);
});

async function refresh(tx: Tx, run: LoadedRun, discarded: TextOrigin[], by: Author): Promise<void> {
  const status = run.status === "running" ? "running" : "working";
  await updateOpenRun(tx, run.id, { status, heldUntil: null });
  const data = { after: run.steps.length, discarded };
  await recordEvent(tx, { type: "context.refreshed", data, runId: run.id, by });
}
