// The two ways in which the analyst gets work. It has no way to give itself any.
import { z } from "zod";
import { resultOfAnalysis } from "@/lib/agents/analyst";
import { BelayError, MINUTE_MS, rowId } from "@/lib/base";
import { type AlertRule, recordEvent, type Tx } from "@/lib/platform/db";
import { forApprover } from "@/lib/team/auth";
import { getIncident } from "../lifecycle";

const REST_MINUTES = 10;

export const askAnalyst = forApprover(z.object({ incidentId: rowId }), async (tx, actor, input) => {
  const { incidentId } = input;
  await getIncident(tx, incidentId);
  if (await tx.analysis.count({ where: { incidentId, endedAt: null } }))
    throw new BelayError("conflict", "The analyst is already at work on this incident.");
  const { id } = await tx.analysis.create({ data: { incidentId, askerId: actor.id } });
  const data = { incidentId, analysisId: id };
  await recordEvent(tx, { type: "analysis.asked", data, by: actor });
});

/** Queues a finding, which the rule's task follows. An alert that flaps must not pile up runs. */
export async function askForRule(tx: Tx, incidentId: number, rule: AlertRule): Promise<void> {
  const why = await whyRuleRests(tx, rule);
  if (why) await recordEvent(tx, { type: "incident.task_skipped", data: { incidentId, why } });
  else await queueForRule(tx, incidentId, rule);
}

/** The same for a new alert in an open incident, which may stay open only because of a silence. */
export async function askAgainForRule(tx: Tx, incidentId: number, rule: AlertRule): Promise<void> {
  const lately = await tx.analysis.count({
    where: { incidentId, ruleId: rule.id, OR: [{ endedAt: null }, { createdAt: sinceRest() }] },
  });
  if (lately === 0 && !(await whyRuleRests(tx, rule))) await queueForRule(tx, incidentId, rule);
}

async function queueForRule(tx: Tx, incidentId: number, rule: AlertRule): Promise<void> {
  const { id } = await tx.analysis.create({ data: { incidentId, ruleId: rule.id } });
  await recordEvent(tx, { type: "analysis.asked", data: { incidentId, analysisId: id } });
}

async function whyRuleRests(tx: Tx, rule: AlertRule): Promise<string | undefined> {
  const last = await tx.analysis.findFirst({
    where: {
      ruleId: rule.id,
      OR: [
        { runs: { some: { endedAt: null } } },
        { runs: { some: {} }, createdAt: sinceRest() },
        // One that is queued, for an incident that is still open, has its run to come.
        { endedAt: null, incident: { resolvedAt: null } },
      ],
    },
    select: { incidentId: true, runs: { select: { endedAt: true } } },
  });
  if (!last) return undefined;
  const isOpen = last.runs.length === 0 || last.runs.some(({ endedAt }) => !endedAt);
  const how = isOpen ? "has not ended" : `began less than ${REST_MINUTES} minutes ago`;
  return `The same rule's task for incident ${last.incidentId} ${how}.`;
}

function sinceRest(): { gt: Date } {
  return { gt: new Date(Date.now() - REST_MINUTES * MINUTE_MS) };
}

export async function findLatestFinding(tx: Tx, incidentId: number): Promise<number | undefined> {
  const analyses = await tx.analysis.findMany({
    where: { incidentId },
    orderBy: { id: "desc" },
    select: { id: true, result: true },
  });
  return analyses.find((it) => resultOfAnalysis(it)?.artifact)?.id;
}
