// The coordinator: gathers the evidence, calls the analyst, and starts the task that was to follow.
import { analyse, type Analysed, ANALYST, type CollaborationTask } from "@/lib/agents/analyst";
import { BelayError, isBelayError, messageOf, MINUTE_MS } from "@/lib/base";
import { maskText } from "@/lib/engine/secrets";
import { createRun } from "@/lib/operations/runs";
import type { Context } from "@/lib/platform/context";
import { type Analysis, recordEvent, type Tx } from "@/lib/platform/db";
import { openModel, readLimits } from "@/lib/team/settings";
import { metered, PLANNER } from "@/lib/team/spend";
import { readChart } from "../chart/refresh";
import { getIncident } from "../lifecycle";
import { gatherEvidence } from "./evidence";

/** A plan waits for the finding. */
const MOST_MINUTES = 5;
const RESOLVED_FIRST = "The incident was resolved first.";

type Conclusion = Analysed & { task?: CollaborationTask; model?: string };

export async function coordinate(
  ctx: Context,
  analysis: Analysis,
  signal: AbortSignal,
): Promise<void> {
  const { id: analysisId, incidentId } = analysis;
  const outcome = await consult(ctx, analysis, signal);
  const { status, artifact, error = "" } = outcome.result;
  await ctx.transact(async (tx) => {
    const { count } = await tx.analysis.updateMany({
      where: { id: analysisId, endedAt: null },
      data: { ...outcome, endedAt: new Date() },
    });
    if (count === 0) return;
    const data = { incidentId, analysisId, status, said: artifact?.claims[0]?.statement ?? error };
    await recordEvent(tx, { type: "analysis.ended", data, by: artifact ? "model" : "system" });
    const why = await startRuleTask(tx, ctx, analysis);
    if (why) await recordEvent(tx, { type: "incident.task_skipped", data: { incidentId, why } });
  });
}

async function consult(ctx: Context, analysis: Analysis, signal: AbortSignal): Promise<Conclusion> {
  const { id, incidentId, askerId, ruleId } = analysis;
  let task: CollaborationTask | undefined;
  try {
    const incident = await getIncident(ctx.db, incidentId);
    // An alert that flaps leaves a queue of these.
    if (ruleId !== null && incident.resolvedAt) throw new BelayError("conflict", RESOLVED_FIRST);
    task = {
      task_id: id,
      addressed_to: ANALYST,
      authorized_by: askerId ?? (ruleId === null ? "" : `alert rule ${ruleId}`),
      incident_id: incidentId,
      ...(await gatherEvidence(ctx, incident, await readChart(ctx, incident, signal))),
    };
    const paidFor = { hostId: incident.hostId ?? undefined, requesterId: askerId ?? undefined };
    const attribution = { ...PLANNER, ...paidFor, taskType: "analysis" };
    const model = metered(ctx, attribution, await openModel(ctx, signal));
    const timeoutMs = Math.min(MOST_MINUTES, (await readLimits(ctx.db)).modelMinutes) * MINUTE_MS;
    return { ...(await analyse(model, task, { timeoutMs, signal })), task, model: model.name };
  } catch (error) {
    signal.throwIfAborted();
    if (!isBelayError(error)) console.error(`Analysis ${id} failed:`, error);
    return { task, result: { task_id: id, status: "failed", error: maskText(messageOf(error)) } };
  }
}

/** With or without a finding. The task is the admin's own text. Returns why it was not started. */
async function startRuleTask(
  tx: Tx,
  { config }: Context,
  { id: analysisId, incidentId, ruleId }: Analysis,
): Promise<string | undefined> {
  if (ruleId === null) return undefined;
  const rule = await tx.alertRule.findUnique({ where: { id: ruleId } });
  if (!rule) return "The alert rule was removed.";
  if ((await getIncident(tx, incidentId)).resolvedAt) return RESOLVED_FIRST;
  const run = { hostId: rule.hostId, text: rule.task, incidentId, analysisId };
  try {
    await createRun(tx, config, "system", { kind: "task", ...run });
  } catch (error) {
    if (!isBelayError(error)) throw error;
    return error.message;
  }
}
