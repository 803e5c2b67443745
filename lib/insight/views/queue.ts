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
  for (const { step } of pending) waiting.push(...(await readWaiting(db, step.runId)));
  return waiting;
}

/** The run's waiting command, if it has one. It goes to browsers as it is. */
export async function readWaiting(db: Tx, runId: number): Promise<StepInRun[]> {
  const loaded = await loadRun(db, runId);
  const { steps, ...run } = loaded;
  const last = steps.at(-1);
  if (last?.status !== "awaiting") return [];
  const step = await viewStep(db, loaded, last);
  return [withoutKeyedDigests({ run: { ...run, layout: await readLayout(db, loaded) }, step })];
}

/** With these, someone who can submit commands could test guesses at the secret in another's. */
function withoutKeyedDigests({ run, step }: StepInRun): StepInRun {
  const { approval, assessment } = step;
  const laterSteps = assessment?.laterSteps?.map((it) => ({
    ...it,
    binding: "",
    assessment: { ...it.assessment, inputsDigest: "" },
  }));
  return {
    run: { ...run, hookCall: run.hookCall && { ...run.hookCall, openKey: null } },
    step: {
      ...step,
      approval: approval && { ...approval, binding: "" },
      assessment: assessment && { ...assessment, inputsDigest: "", laterSteps },
    },
  };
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
