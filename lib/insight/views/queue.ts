import { loadRun } from "@/lib/operations/runs";
import type { ApprovalStatus, Tx } from "@/lib/platform/db";
import { readLayout, type StepInRun, viewStep } from "./run";

export interface PastApproval {
  id: number;
  status: ApprovalStatus;
  at: Date;
  by: string | null;
  brokeGlass: boolean;
  command: string;
  runId: number;
}

const RECENT = 15;

/** Oldest first, so that a new request never moves the one under a person's finger. */
export async function listWaiting(db: Tx, incidentId?: number): Promise<StepInRun[]> {
  const pending = await db.approval.findMany({
    where: { status: "pending", ...(incidentId && { step: { run: { incidentId } } }) },
    orderBy: { id: "asc" },
    select: { step: { select: { runId: true } } },
  });
  const waiting: StepInRun[] = [];
  for (const runId of pending.map(({ step }) => step.runId)) {
    const run = await loadRun(db, runId);
    const step = run.steps.at(-1);
    if (step?.status !== "awaiting") continue;
    const layout = await readLayout(db, run);
    waiting.push({ run: { ...run, layout }, step: await viewStep(db, step) });
  }
  return waiting;
}

export async function listRecent(db: Tx): Promise<PastApproval[]> {
  const approvals = await db.approval.findMany({
    where: { status: { not: "pending" } },
    orderBy: { id: "desc" },
    take: RECENT,
    include: {
      decidedBy: true,
      votes: { orderBy: { createdAt: "asc" }, include: { user: true } },
      step: { select: { command: true, runId: true } },
    },
  });
  return approvals.map((approval) => {
    const { id, status, decidedAt, createdAt, decidedBy, breakGlassReason, votes, step } = approval;
    const brokeGlass = breakGlassReason !== null;
    const wasVoted = decidedBy && status !== "rejected" && !brokeGlass;
    const by = wasVoted ? votes.map(({ user }) => user.name).join(", ") : (decidedBy?.name ?? null);
    return { id, status, at: decidedAt ?? createdAt, by, brokeGlass, ...step };
  });
}
