import { z } from "zod";
import { BelayError, parseInput, rowId } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import { type Actor, requireRole } from "@/lib/team/auth";
import { loadRun } from "./load";
import { createRun, taskInput } from "./start";

const followUpInput = z.object({ runId: rowId, text: taskInput });

/** Answers a task that has ended. That is a run of its own, so whoever answers is the one who asked for it. */
export async function followUp(ctx: Context, actor: Actor, input: unknown): Promise<number> {
  requireRole(actor, "approver");
  const { runId, text } = parseInput(followUpInput, input);
  return ctx.transact(async (tx) => {
    const { kind, endedAt, hostId, incidentId } = await loadRun(tx, runId);
    if (kind !== "task") throw new BelayError("invalid", `Run ${runId} had no planner to answer.`);
    if (!endedAt) throw new BelayError("conflict", `Run ${runId} has not ended yet.`);
    const origin = { followsId: runId, incidentId: incidentId ?? undefined };
    return createRun(tx, ctx.config, actor, {
      kind,
      hostId,
      text: text.goal,
      paste: text.paste,
      ...origin,
    });
  });
}
