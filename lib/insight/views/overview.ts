// What waits for a person, what is on fire and what was stopped.
import { MINUTE_MS } from "@/lib/base";
import { whyNotApprove } from "@/lib/operations/approvals";
import { type IncidentRow, readIncidents } from "@/lib/operations/incidents";
import { type Emergency, isEvent, Severity, type Tx } from "@/lib/platform/db";
import { readAssessment } from "@/lib/policy/assessment";
import type { Actor } from "@/lib/team/auth";
import { listEmergencies } from "@/lib/team/notifications";
import { listWaiting } from "./queue";
import type { StepInRun } from "./run";

const SHOWN = 5;
export const STOPPED_HOURS = 24;

export interface Stopped {
  runId: number;
  at: Date;
  command: string;
  status: "denied" | "rejected";
  why: string;
}

export interface Overview {
  /** The oldest requests that this person can approve. */
  mine: StepInRun[];
  mineCount: number;
  othersCount: number;
  emergencies: Emergency[];
  /** The gravest open ones. */
  incidents: IncidentRow[];
  incidentCount: number;
  /** The latest. */
  stopped: Stopped[];
  stoppedCount: number;
}

export async function viewOverview(db: Tx, actor: Actor): Promise<Overview> {
  const waiting = await listWaiting(db);
  const mine = waiting.filter(({ step: { tally } }) => tally && !whyNotApprove(tally, actor));
  const incidents: IncidentRow[] = [];
  for (const severity of Object.values(Severity)) {
    const take = SHOWN - incidents.length;
    incidents.push(...(await readIncidents(db, { where: { severity, resolvedAt: null }, take })));
  }
  return {
    mine: mine.slice(0, SHOWN),
    mineCount: mine.length,
    othersCount: waiting.length - mine.length,
    emergencies: await listEmergencies(db),
    incidents,
    incidentCount: await db.incident.count({ where: { resolvedAt: null } }),
    ...(await readStopped(db)),
  };
}

async function readStopped(db: Tx): Promise<Pick<Overview, "stopped" | "stoppedCount">> {
  const since = new Date(Date.now() - STOPPED_HOURS * 60 * MINUTE_MS);
  const decisions = await db.event.findMany({
    where: {
      type: { in: ["guard.checked", "approval.decided"] },
      at: { gte: since },
      // Or it would read the check of every call that a hook let pass.
      run: { steps: { some: { status: { in: ["denied", "rejected"] } } } },
    },
    select: { at: true, stepId: true, type: true, data: true },
    orderBy: { seq: "desc" },
  });
  const refusals = decisions.filter(
    (it) =>
      (isEvent(it, "guard.checked") && it.data.verdict === "deny") ||
      (isEvent(it, "approval.decided") && !it.data.approved),
  );

  const stopped: Stopped[] = [];
  for (const { at, stepId } of refusals.slice(0, SHOWN)) {
    const step = await db.step.findUniqueOrThrow({ where: { id: stepId ?? 0 } });
    const { reasons } = await readAssessment(db, step.assessmentDigest ?? "");
    const status = step.status === "rejected" ? "rejected" : "denied";
    const why = step.note ?? reasons[0]?.message ?? "";
    stopped.push({ runId: step.runId, at, command: step.command, status, why });
  }
  return { stopped, stoppedCount: refusals.length };
}
