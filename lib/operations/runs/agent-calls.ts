// Agents' calls as sessions and incidents list them: one row for each, whoever decided it.
import { getAllJson, type Prisma, type StepStatus, type Tx } from "@/lib/platform/db";
import { type StoredAssessment, storedAssessment } from "@/lib/policy/assessment";
import { type Reported, reportedOf } from "./reported";

export type HookDecision = NonNullable<StoredAssessment["hookDecision"]>;

export interface AgentCall {
  runId: number;
  at: Date;
  client: string;
  machine: string;
  session: { id: number; user: string } | null;
  /** Masked, like `intent`, which is the agent's own claim. */
  command: string;
  intent: string | null;
  summary: string;
  /** What its hook did with it, or else what became of it in Belay. */
  fate: HookDecision | StepStatus | "approved";
  /** It only read, and nobody was asked or refused. */
  isQuietRead: boolean;
  outcome: string | null;
  reported: Reported | null;
}

/** The latest `take` that match, oldest first. */
export async function readAgentCalls(
  db: Tx,
  query: { where: Prisma.HookCallWhereInput; take: number; skip?: number },
): Promise<AgentCall[]> {
  const steps = {
    select: {
      ...{ command: true, status: true, readOnly: true, assessmentDigest: true },
      approvals: { select: { status: true } },
    },
  } as const;
  const calls = await db.hookCall.findMany({
    ...query,
    orderBy: [{ calledAt: "desc" }, { runId: "desc" }],
    include: {
      session: { select: { id: true, agent: { select: { user: true } } } },
      run: { select: { createdAt: true, outcome: true, steps } },
    },
  });
  const digests = calls.flatMap(({ run }) => run.steps[0]?.assessmentDigest ?? []);
  const assessments = await getAllJson(db, digests, storedAssessment);

  return calls.reverse().flatMap((call) => {
    const { runId, client, machine, intent, session, run } = call;
    const [step] = run.steps;
    if (!step) return [];
    const { summary = "", hookDecision } = assessments.get(step.assessmentDigest ?? "") ?? {};
    const wasApproved = step.approvals.some(({ status }) => status === "used");
    const fate = hookDecision ?? (wasApproved ? "approved" : step.status);
    return {
      ...{ runId, client, machine, intent, summary, fate },
      at: call.calledAt ?? run.createdAt,
      session: session && { id: session.id, user: session.agent.user },
      command: step.command,
      isQuietRead: step.readOnly && (fate === "passed" || fate === "released"),
      outcome: run.outcome,
      reported: reportedOf(call),
    };
  });
}

/** Each group is one call, or the quiet reads that a session made in a row. */
export function foldReads<Call extends AgentCall>(calls: Call[]): [Call, ...Call[]][] {
  const groups: [Call, ...Call[]][] = [];
  for (const call of calls) {
    const last = groups.at(-1);
    const joins = call.isQuietRead && last?.[0].isQuietRead && isSameAgent(last[0], call);
    if (joins) last.push(call);
    else groups.push([call]);
  }
  return groups;
}

function isSameAgent(a: AgentCall, b: AgentCall): boolean {
  return a.session?.id === b.session?.id && a.machine === b.machine && a.client === b.client;
}
