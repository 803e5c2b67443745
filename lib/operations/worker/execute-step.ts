import { setTimeout } from "node:timers/promises";
import { BelayError, isBelayError, messageOf, MINUTE_MS } from "@/lib/base";
import {
  type Aftercheck,
  type Assessment,
  type Citation,
  findBreaches,
  takeBaseline,
  type Wall,
} from "@/lib/engine/guard";
import type { RuleSet } from "@/lib/engine/rules";
import { maskCommand, maskText } from "@/lib/engine/secrets";
import { findLapse } from "@/lib/operations/approvals";
import { noteOutcomeKnown, openOwnIncident } from "@/lib/operations/incidents";
import {
  findBlocker,
  listGroup,
  type LoadedRun,
  type LoadedStep,
  moveStep,
  watchingCancel,
} from "@/lib/operations/runs";
import { recordKept } from "@/lib/operations/undo";
import type { Context } from "@/lib/platform/context";
import {
  putBulk,
  putList,
  type StepResult,
  type StepStatus,
  type Store,
  type Tx,
} from "@/lib/platform/db";
import {
  applyRehearsal,
  type Execution,
  freeBytesAt,
  type KeptFile,
  machineOf,
  measureRemoved,
} from "@/lib/platform/machines";
import { constraintsOn, wallsFor } from "@/lib/policy/assessment";
import type { Substitute } from "@/lib/policy/previews";
import { pausedBy, readLimits } from "@/lib/team/settings";
import type { Clearance } from "./check-step";

const RETRY_WAITS_MS = [100, 1000, 5000, 15_000, 60_000];

/** Runs a cleared step, once, and records what was measured. The caller holds the host's lease. */
export async function executeStep(
  ctx: Context,
  run: LoadedRun,
  step: LoadedStep,
  { command, rules, assessment, isFenced, rehearsal, substitute }: Clearance,
  kept: KeptFile[],
): Promise<void> {
  const { host } = run;
  const machine = machineOf(host, ctx.config);
  const facts = await machine.facts();
  const constraints = constraintsOn(host, rules.constraints);
  const baseline = assessment.readOnly ? null : await takeBaseline(constraints, facts);
  const freeBytesBefore = await freeBytesAt(host.cwd, facts);
  const timeoutMs = (await readLimits(ctx.db)).commandMinutes * MINUTE_MS;
  const walls = isFenced ? await wallsFor(ctx, host, rules, assessment) : null;
  const toRun = substitute ? inPlaceOf(command, walls, substitute) : { command, walls };
  const listDigest = kept.length > 0 && (await putList(ctx.db, kept));

  // Committed before the command starts, so a crash leaves "unknown" and never runs it twice.
  await ctx.transact(async (tx) => {
    if (listDigest) await recordKept(tx, step, kept, listDigest);
    await markStarted(tx, run, step);
  });
  const ran = rehearsal
    ? await applyRehearsal(rehearsal)
    : await watchingCancel(ctx, run.id, (signal) =>
        machine.execute({
          ...toRun,
          searchPath: facts.env.PATH,
          timeoutMs,
          signal,
          onOutput: (soFar) => void saveLiveOutput(ctx, step, soFar).catch(console.error),
        }),
      );

  if (ran.ending === "lost") {
    await saveLiveOutput(ctx, step, ran.output);
    return markLost(ctx, run, { ...step, status: "running" });
  }

  const { output, ...execution } = ran;
  const deleted = assessment.affected.filter(({ change }) => change === "delete");
  const measured = {
    freeBytesBefore,
    freeBytesAfter: await freeBytesAt(host.cwd, facts),
    removed: await measureRemoved(deleted, facts),
    audit: baseline && toStoredAftercheck(await findBreaches(baseline, facts), assessment, rules),
  };
  await persistently(ctx, async (tx) => {
    const outputDigest = await putBulk(tx, output);
    const result: StepResult = { ...execution, ...measured, outputDigest };
    // Another process may have marked the step lost meanwhile. The real result replaces that.
    const isLost = (await tx.step.count({ where: { id: step.id, status: "unknown" } })) > 0;
    await moveStep(
      tx,
      { ...step, status: isLost ? "unknown" : "running" },
      { status: statusOf(execution), result, liveOutput: null },
      { type: "execution.ended", data: result },
    );
    if (isLost) await noteOutcomeKnown(tx, run.id);
    if (result.audit?.breaches.length) await openOwnIncident(tx, "breach", run);
  });
}

/** The fence hides the data folder, so it is opened for the one file that the substitute needs. */
function inPlaceOf(
  typed: string,
  walls: Wall[] | null,
  { command, file, secrets }: Substitute,
): { command: string; walls: Wall[] | null; secrets: string[] } {
  const opening: Wall = { path: file, access: "read-only", isFolder: false };
  const allSecrets = [...maskCommand(typed).secrets, ...secrets];
  return { command, walls: walls && [...walls, opening], secrets: allSecrets };
}

function toStoredAftercheck(found: Aftercheck, { exact }: Assessment, rules: RuleSet): Aftercheck {
  const guardsMore = rules.constraints.some(
    ({ kind }) => kind === "protect_named" || kind === "protect_resource" || kind === "keep_remote",
  );
  const masked = (reasons: Citation[]): Citation[] =>
    reasons.map((reason) => ({ ...reason, message: maskText(reason.message) }));
  // If the command's effect was known exactly, something else changed the `changed` files.
  return {
    ...found,
    // Rules on named or remote resources cannot be checked afterwards, only rules on files.
    complete: found.complete && (exact || !guardsMore),
    breaches: masked(found.breaches),
    changed: exact ? [] : masked(found.changed),
  };
}

/** A result exists only in memory until this succeeds, so a full or locked disk is waited out. */
async function persistently(store: Store, write: (tx: Tx) => Promise<void>): Promise<void> {
  for (const waitMs of RETRY_WAITS_MS) {
    try {
      return await store.transact(write);
    } catch (error) {
      if (isBelayError(error)) throw error;
      console.error("A command's result could not be stored yet:", messageOf(error));
      await setTimeout(waitMs);
    }
  }
  await store.transact(write);
}

/** For a step whose end Belay did not see. It is never started again. */
export async function markLost(store: Store, run: LoadedRun, step: LoadedStep): Promise<void> {
  await store.transact(async (tx) => {
    await moveStep(tx, step, { status: "unknown" }, { type: "execution.lost", data: {} });
    await openOwnIncident(tx, "unknown_outcome", run);
  });
}

async function markStarted(tx: Tx, run: LoadedRun, step: LoadedStep): Promise<void> {
  if (await pausedBy(tx)) throw new BelayError("conflict", "Execution is paused.");
  if (findBlocker(await listGroup(tx, run), run))
    throw new BelayError("conflict", "Its group was stopped.");
  if (step.approval) {
    const { count } = await tx.approval.updateMany({
      where: { id: step.approval.id, status: "approved", expiresAt: { gt: new Date() } },
      data: { status: "used" },
    });
    if (count === 0 || (await findLapse(tx, step.approval))) {
      throw new BelayError("conflict", "The approval can no longer be used.");
    }
  }
  const data = { command: step.command, cwd: run.host.cwd, approvalId: step.approval?.id ?? null };
  await moveStep(tx, step, { status: "running" }, { type: "execution.started", data });
}

async function saveLiveOutput(store: Store, step: LoadedStep, liveOutput: string): Promise<void> {
  await store.db.step.updateMany({
    where: { id: step.id, status: "running" },
    data: { liveOutput },
  });
  store.announce("progress");
}

function statusOf({ ending, exitCode }: Pick<Execution, "ending" | "exitCode">): StepStatus {
  if (ending === "cancelled") return "cancelled";
  return exitCode === 0 ? "succeeded" : "failed";
}
