// The run's state machine. It keeps nothing in memory, so any process can pick a run up anywhere.
import { asExpected, isBelayError, messageOf } from "@/lib/base";
import { maskText } from "@/lib/engine/secrets";
import { expireApproval } from "@/lib/operations/approvals";
import {
  describeEnding,
  describeFailure,
  endAsCancelled,
  endRun,
  findBlocker,
  findRunInFront,
  haltsRun,
  isFailure,
  listGroup,
  type LoadedRun,
  type LoadedStep,
  loadRun,
  type Member,
  watchingCancel,
  whyAbandoned,
} from "@/lib/operations/runs";
import { copyFilesAtRisk, offerUndo } from "@/lib/operations/undo";
import type { Context } from "@/lib/platform/context";
import { isHostHeld, withHostLease } from "@/lib/platform/jobs";
import { type KeptFile, machineOf } from "@/lib/platform/machines";
import { type Stage, withStage } from "@/lib/policy/assessment";
import { pausedBy } from "@/lib/team/settings";
import { awaitAgent } from "./await-agent";
import { checkStep, type Clearance } from "./check-step";
import { executeStep, markLost } from "./execute-step";
import { planStep } from "./plan-step";
import { recheckWaiting } from "./recheck";

const BUSY_HOST_RETRY_MS = 500;

/** When to look at the run again. Null means only when something wakes it. */
interface Sleep {
  until: Date | null;
}

export async function advanceRun(
  ctx: Context,
  runId: number,
  stopping: AbortSignal,
): Promise<Date | null> {
  while (!stopping.aborted) {
    const run = await ctx.db.$transaction((tx) => loadRun(tx, runId));
    if (run.endedAt) return null;
    try {
      const sleep = await takeStep(ctx, run, stopping);
      if (sleep) return sleep.until;
    } catch (error) {
      // A conflict means that a person acted meanwhile, so look again.
      if (!isBelayError(error, "conflict") && !stopping.aborted) await failRun(ctx, runId, error);
    }
  }
  return new Date();
}

async function takeStep(
  ctx: Context,
  run: LoadedRun,
  stopping: AbortSignal,
): Promise<Sleep | undefined> {
  const abandoned = await whyAbandoned(ctx.db, run);
  if (abandoned) {
    await ctx.transact((tx) => endAsCancelled(tx, run.id, abandoned));
    return;
  }
  const blocker = findBlocker(await listGroup(ctx.db, run), run);
  if (blocker) return awaitTurn(ctx, run, blocker);
  if (run.heldUntil) return awaitLook(ctx, run, run.heldUntil);
  const step = run.steps.at(-1);
  switch (step?.status) {
    case "proposed":
      if (run.kind === "external") return awaitAgent(ctx, run);
      await withStage((stage) => checkStep(ctx, run, step, stage));
      return;
    case "awaiting":
    case "ready":
      return runWhenCleared(ctx, run, step, stopping);
    case "running":
      // This function awaits every command it starts, so another process started this one, or died.
      if (ctx.peers && (await isHostHeld(ctx.db, run.host))) return soon();
      await markLost(ctx, run, step);
      return;
    case "unknown":
      return { until: null };
    default:
      if (run.kind !== "task" || run.cancelAsked || (step && haltsRun(step))) {
        await ctx.transact((tx) => endRun(tx, run.id, describeEnding(run)));
      } else {
        await planStep(ctx, run, stopping);
      }
  }
}

/** Waits for an earlier run of the group, which wakes this one when it ends. Stops if it failed. */
async function awaitTurn(
  ctx: Context,
  run: LoadedRun,
  blocker: Member,
): Promise<Sleep | undefined> {
  if (!isFailure(blocker)) return { until: null };
  const why = `The group was stopped, as run ${blocker.id} did not finish on ${blocker.host.name}.`;
  await ctx.transact((tx) =>
    endRun(tx, run.id, { status: "stopped", outcome: `${why} Nothing was changed here.` }),
  );
}

async function awaitLook(ctx: Context, run: LoadedRun, until: Date): Promise<Sleep | undefined> {
  if (until > new Date()) return { until };
  const why =
    "The planner got lost again after a fresh context, and nobody stepped in before the time ran out.";
  await ctx.transact((tx) => endRun(tx, run.id, describeEnding(run, why)));
}

async function runWhenCleared(
  ctx: Context,
  run: LoadedRun,
  step: LoadedStep,
  stopping: AbortSignal,
): Promise<Sleep | undefined> {
  const { approval } = step;
  if (approval && approval.expiresAt <= new Date()) {
    await expireApproval(ctx, step, approval);
    return;
  }
  // A hook's agent polls for the decision and runs the command itself.
  if (run.kind === "external") return { until: approval?.expiresAt ?? null };
  if (step.status === "awaiting" && approval && (await recheckWaiting(ctx, run, step, approval))) {
    return;
  }
  if (step.status === "awaiting" || (await pausedBy(ctx.db))) {
    return { until: approval?.expiresAt ?? null };
  }
  const later = soon();
  if ((await findRunInFront(ctx.db, run.host)) !== run.id) return later;
  const hostWasFree = await withHostLease(ctx.db, run.host, () =>
    withStage((stage) => checkAndRun(ctx, run, step, stage, stopping)),
  );
  return hostWasFree ? undefined : later;
}

async function checkAndRun(
  ctx: Context,
  run: LoadedRun,
  step: LoadedStep,
  stage: Stage,
  stopping: AbortSignal,
): Promise<void> {
  let clearance = await checkStep(ctx, run, step, stage);
  let kept: KeptFile[] = [];
  if (clearance && (await wantsCopy(ctx, run, step, clearance))) {
    const { assessment } = clearance;
    kept = await watchingCancel(ctx, run.id, (cancelled) =>
      copyFilesAtRisk(ctx, step, assessment, AbortSignal.any([cancelled, stopping])),
    );
    // Check again, since copying can take minutes.
    clearance = await checkStep(ctx, run, step, stage);
  }
  if (clearance && !stopping.aborted) await executeStep(ctx, run, step, clearance, kept);
}

/** The approver chooses. With none, a rehearsed command gets the copy that one would be offered. */
async function wantsCopy(
  { config }: Context,
  { host }: LoadedRun,
  { approval }: LoadedStep,
  { rehearsal, assessment }: Clearance,
): Promise<boolean> {
  if (approval) return approval.keepCopy;
  const offer =
    rehearsal && (await offerUndo(machineOf(host, config).files, config.dataDir, assessment));
  return offer?.isDefault === true;
}

function soon(): Sleep {
  return { until: new Date(Date.now() + BUSY_HOST_RETRY_MS) };
}

async function failRun(ctx: Context, runId: number, error: unknown): Promise<void> {
  const expected = asExpected(error);
  if (!expected) console.error(`Run ${runId} failed:`, error);
  const cause =
    expected?.message ??
    `Belay met an unexpected error (${messageOf(error).trim().split("\n").at(-1)}). See its log.`;
  await ctx.transact(async (tx) => {
    const run = await loadRun(tx, runId);
    // A started command has an unknown outcome, not a failed one. The next step records that.
    if (run.endedAt || run.status === "running") return;
    await endRun(tx, runId, describeFailure(run, maskText(cause)));
  });
}
