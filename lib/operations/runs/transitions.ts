// Every change of a run's state is a conditional update here, with its event, in the caller's
// transaction. Whoever loses a race gets a `conflict` and has changed nothing.
import { BelayError } from "@/lib/base";
import {
  type Author,
  type NewEvent,
  type Prisma,
  recordEvent,
  type Run,
  type RunStatus,
  type Step,
  type StepStatus,
  type Tx,
} from "@/lib/platform/db";
import { wake } from "@/lib/platform/jobs";
import { listGroup } from "./group";
import { recordChange } from "./record-change";

const BEFORE_EXECUTION: StepStatus[] = ["proposed", "awaiting", "ready"];

const RUN_STATUS_BY_STEP: Partial<Record<StepStatus, RunStatus>> = {
  awaiting: "waiting",
  running: "running",
  unknown: "unknown",
};

export interface Ending {
  status: Extract<RunStatus, "finished" | "stopped" | "failed" | "cancelled">;
  outcome: string;
}

export async function moveStep(
  tx: Tx,
  step: Pick<Step, "id" | "runId" | "status">,
  changes: Omit<Prisma.StepUpdateManyMutationInput, "status"> & { status: StepStatus },
  event: NewEvent,
): Promise<void> {
  const mayStillRun = BEFORE_EXECUTION.includes(changes.status);
  const { count } = await tx.step.updateMany({
    where: { id: step.id, status: step.status },
    data: {
      ...changes,
      ...(changes.status === "ready" && step.status !== "ready" && { readyAt: new Date() }),
      ...(!mayStillRun && { sealedCommand: null }),
    },
  });
  if (count === 0) throw movedOn(step.runId);
  await updateOpenRun(tx, step.runId, { status: RUN_STATUS_BY_STEP[changes.status] ?? "working" });
  if (changes.status === "running" || changes.status === "released")
    await recordChange(tx, step.id, new Date());
  if (changes.status === "unknown") await wakeGroup(tx, step.runId);
  await recordEvent(tx, { ...event, runId: step.runId, stepId: step.id });
}

export async function updateOpenRun(
  tx: Tx,
  runId: Run["id"],
  data: Prisma.RunUpdateManyMutationInput,
): Promise<void> {
  const { count } = await tx.run.updateMany({ where: { id: runId, endedAt: null }, data });
  if (count === 0) throw movedOn(runId);
}

/** Ends a run that has no command running or unaccounted for, and withdraws what has not run. */
export async function endRun(tx: Tx, runId: Run["id"], ending: Ending, by?: Author): Promise<void> {
  const { count } = await tx.run.updateMany({
    where: { id: runId, status: { in: ["working", "waiting", "held"] } },
    data: { ...ending, endedAt: new Date() },
  });
  if (count === 0) throw movedOn(runId);
  await withdrawSteps(tx, runId);
  await tx.approval.updateMany({
    where: { step: { runId }, status: { in: ["pending", "approved"] } },
    data: { status: "void" },
  });
  await tx.job.deleteMany({ where: { runId } });
  await wakeGroup(tx, runId);
  await recordEvent(tx, { type: "run.ended", data: ending, runId, by });
}

export async function withdrawSteps(tx: Tx, runId: Run["id"]): Promise<void> {
  await tx.step.updateMany({
    where: { runId, status: { in: BEFORE_EXECUTION } },
    data: { status: "cancelled", sealedCommand: null },
  });
}

async function wakeGroup(tx: Tx, id: Run["id"]): Promise<void> {
  const run = await tx.run.findUniqueOrThrow({ where: { id }, select: { firstRunId: true } });
  for (const other of await listGroup(tx, run)) await wake(tx, other.id);
}

export function movedOn(runId: number): BelayError {
  return new BelayError("conflict", `Run ${runId} has changed in the meantime. Look at it again.`);
}
