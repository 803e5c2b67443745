import type { Context } from "@/lib/context";
import { putBlob } from "@/lib/db/blobs";
import type { StepResult } from "@/lib/db/event-types";
import type { StepStatus } from "@/lib/db/generated/enums";
import type { Store, Tx } from "@/lib/db/store";
import { BelayError } from "@/lib/errors";
import { findBreaches, takeBaseline } from "@/lib/guard/audit";
import { freeBytes, measureRemoved } from "@/lib/hosts/disk";
import { commandEnvironment } from "@/lib/hosts/environment";
import { execute } from "@/lib/hosts/execute";
import { localFacts } from "@/lib/hosts/local-facts";
import type { Execution } from "@/lib/hosts/types";
import { MINUTE_MS, readLimits } from "@/lib/settings/limits";
import { pausedBy } from "@/lib/settings/pause";
import { watchingCancel } from "./cancel";
import type { Clearance } from "./check-step";
import type { LoadedRun, LoadedStep } from "./load";
import { moveStep } from "./transitions";

/** Runs a cleared step, once, and records what was measured. The caller holds the host's lease. */
export async function executeStep(
  ctx: Context,
  run: LoadedRun,
  step: LoadedStep,
  { command, rules, assessment }: Clearance,
): Promise<void> {
  const { host } = run;
  const facts = localFacts(commandEnvironment(host));
  const baseline = assessment.readOnly ? null : await takeBaseline(rules.constraints, facts);
  const freeBytesBefore = await freeBytes(host.cwd);
  const timeoutMs = (await readLimits(ctx.db)).commandMinutes * MINUTE_MS;

  // On disk before the command starts: a crash from here on leaves "unknown", never a second run.
  await ctx.transact((tx) => markStarted(tx, run, step));
  const { output, ...execution } = await watchingCancel(ctx, run.id, (signal) =>
    execute({
      host,
      dataDir: ctx.config.dataDir,
      command,
      timeoutMs,
      signal,
      onOutput: (soFar) => void saveLiveOutput(ctx, step, soFar).catch(console.error),
    }),
  );

  const measured = {
    freeBytesBefore,
    freeBytesAfter: await freeBytes(host.cwd),
    removed: await measureRemoved(assessment.affected.filter(({ change }) => change === "delete")),
    audit: baseline && (await findBreaches(baseline, facts)),
  };
  await ctx.transact(async (tx) => {
    const result: StepResult = {
      ...execution,
      ...measured,
      outputDigest: await putBlob(tx, output),
    };
    await moveStep(
      tx,
      { ...step, status: "running" },
      { status: statusOf(execution), result: result as object, liveOutput: null },
      { type: "execution.ended", data: result },
    );
  });
}

/** For a step that a stopped process left running. It is never started again. */
export async function markLost(store: Store, step: LoadedStep): Promise<void> {
  await store.transact((tx) =>
    moveStep(tx, step, { status: "unknown" }, { type: "execution.lost", data: {} }),
  );
}

async function markStarted(tx: Tx, run: LoadedRun, step: LoadedStep): Promise<void> {
  if (await pausedBy(tx)) throw new BelayError("conflict", "Execution is paused.");
  if (step.approval) {
    const { count } = await tx.approval.updateMany({
      where: { id: step.approval.id, status: "approved", expiresAt: { gt: new Date() } },
      data: { status: "used" },
    });
    if (count === 0) throw new BelayError("conflict", "The approval can no longer be used.");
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
