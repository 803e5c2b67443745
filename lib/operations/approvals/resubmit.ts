import { z } from "zod";
import { BelayError, parseInput, rowId } from "@/lib/base";
import { commandInput, createRun, endAsCancelled, loadRun } from "@/lib/operations/runs";
import type { Context } from "@/lib/platform/context";
import { recordEvent } from "@/lib/platform/db";
import { type Actor, requireRole } from "@/lib/team/auth";

const resubmitInput = z.object({ stepId: rowId, command: z.string().optional() });

/**
 * Starts a new run of a waiting or expired command, perhaps edited, with the actor as requester.
 * Votes and waivers are not carried over. Returns the new run's id.
 */
export async function resubmit(ctx: Context, actor: Actor, input: unknown): Promise<number> {
  requireRole(actor, "approver");
  const { stepId, command } = parseInput(resubmitInput, input);
  return ctx.transact(async (tx) => {
    const step = await tx.step.findUnique({
      where: { id: stepId },
      include: { replacement: true },
    });
    if (!step) throw new BelayError("not_found", "There is no such command.");
    if (step.replacement) {
      throw new BelayError(
        "conflict",
        `It was already resubmitted, as run ${step.replacement.runId}.`,
      );
    }
    const text = parseInput(commandInput, command ?? step.command);
    const { count } = await tx.step.updateMany({
      where: { id: stepId, status: { in: ["awaiting", "expired"] } },
      data: { status: step.status },
    });
    if (count === 0) {
      throw new BelayError("conflict", "This command no longer waits, so it was not resubmitted.");
    }

    const old = await loadRun(tx, step.runId);
    if (old.kind === "external")
      throw new BelayError("conflict", "Only the agent that asked can ask for this again.");
    if (step.status === "awaiting")
      await endAsCancelled(tx, old.id, "Its waiting command was edited and resubmitted.", actor);
    const again = { kind: "command", hostId: old.hostId, text, replacesId: stepId } as const;
    const runId = await createRun(tx, ctx.config, actor, again);
    const data = { fromRunId: old.id, fromStepId: stepId, edited: text !== step.command };
    await recordEvent(tx, { type: "step.resubmitted", data, runId, by: actor });
    return runId;
  });
}
