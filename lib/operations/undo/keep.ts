import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { MINUTE_MS } from "@/lib/base";
import type { Assessment } from "@/lib/engine/guard";
import type { Context } from "@/lib/platform/context";
import { type Author, recordEvent, type Step, type Tx } from "@/lib/platform/db";
import { withHostLease } from "@/lib/platform/jobs";
import { discardKept, keepAside, type KeptFile, kindOf, machineOf } from "@/lib/platform/machines";
import { readLimits } from "@/lib/team/settings";
import { findLosses } from "./at-risk";

type StepKey = Pick<Step, "id" | "runId">;

export function undoFolder({ config }: Context, stepId: number | ""): string {
  return join(config.dataDir, "undo", String(stepId));
}

export async function copyFilesAtRisk(
  ctx: Context,
  step: StepKey,
  assessment: Assessment,
  signal: AbortSignal,
): Promise<KeptFile[]> {
  const losses = findLosses(assessment);
  if (!losses) return [];
  const files = losses.files.map(({ path }) => path);
  const { host } = await ctx.db.run.findUniqueOrThrow({
    where: { id: step.runId },
    select: { host: true },
  });
  const machine = machineOf(host, ctx.config);
  return keepAside(machine.files, undoFolder(ctx, step.id), { ...losses, files }, signal);
}

export async function copyExpiry(tx: Tx): Promise<Date> {
  return new Date(Date.now() + (await readLimits(tx)).undoHours * 60 * MINUTE_MS);
}

/** Records a step's undo copy. `listDigest` is what `putList` returned for `kept`. */
export async function recordKept(
  tx: Tx,
  step: StepKey,
  kept: KeptFile[],
  listDigest: string,
): Promise<void> {
  const files = kept.filter((it) => !it.move && !["folder", "socket"].includes(kindOf(it)));
  const data = { files: files.length, bytes: files.reduce((sum, { bytes }) => sum + bytes, 0) };
  const expiresAt = await copyExpiry(tx);
  await tx.undo.create({
    data: { ...data, stepId: step.id, status: "kept", listDigest, expiresAt },
  });
  await recordEvent(tx, { type: "undo.kept", data, runId: step.runId, stepId: step.id });
}

/** Gives up a kept copy, unless it is gone already. */
export async function dropCopy(ctx: Context, step: StepKey, by: Author): Promise<void> {
  const { id: stepId, runId } = step;
  const dropped = await ctx.transact(async (tx) => {
    const where = { stepId, status: "kept" } as const;
    const { count } = await tx.undo.updateMany({ where, data: { status: "discarded" } });
    if (count === 1) await recordEvent(tx, { type: "undo.discarded", data: {}, runId, stepId, by });
    return count === 1;
  });
  if (dropped) await discardKept(undoFolder(ctx, step.id));
}

/** Removes the copies whose time is up, and those of commands that never started. */
export async function sweepCopies(ctx: Context): Promise<void> {
  for (const name of await readdir(undoFolder(ctx, "")).catch(() => [])) {
    const step = /^\d+$/.test(name)
      ? await ctx.db.$transaction((tx) =>
          tx.step.findUnique({
            where: { id: Number(name) },
            include: { undo: true, run: { include: { host: true } } },
          }),
        )
      : null;
    // An unknown outcome keeps its copy until a person has settled it.
    if (!step || ["ready", "running", "unknown"].includes(step.status)) continue;
    if (step.undo?.status !== "kept") await discardKept(undoFolder(ctx, step.id));
    else if (step.undo.expiresAt <= new Date()) {
      // The lease keeps this from racing a restore. If the host is busy, the next sweep tries again.
      await withHostLease(ctx.db, step.run.host, () => dropCopy(ctx, step, "system"));
    }
  }
}
