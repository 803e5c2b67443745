// Carries out measurements one at a time, as a local model answers one call at a time.
import { isBelayError } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import type { Measurement, Prisma } from "@/lib/platform/db";
import { type JobKind, NO_LEASE, startChore } from "@/lib/platform/jobs";
import { reportRegressions, reviewTail } from "./conclude";
import { designOf } from "./design";
import { prepare } from "./prepare";
import { askWhenIdle } from "./replies";

/** Each announcement renders every open page again. */
const SHOW_EVERY_MS = 1000;

export function measurementJobs(ctx: Context): JobKind<"measurement"> {
  return {
    table: "measurement",
    task: "measure",
    pollMs: 2000,
    width: 1,
    // Cancelling a measurement clears its lease.
    haltsWhenLost: true,
    due: () => ({ status: "pending" }),
    // One that was halted stays as it is: cancelled, or pending for the next start.
    work: (row, halt) =>
      measure(ctx, row, halt).catch((error: unknown) =>
        halt.aborted ? undefined : fail(ctx, row, error),
      ),
  };
}

/** Matches the row while it is still this process's to write to. */
function stillHeld({ id, leaseOwner }: Measurement): Prisma.MeasurementWhereInput {
  return { id, leaseOwner, status: "pending" };
}

async function measure(ctx: Context, row: Measurement, signal: AbortSignal): Promise<void> {
  const held = stillHeld(row);
  const order = { ...row, design: designOf(row, row.kind) };
  const { experiment, replies, asker, stamp, progress } = await prepare(ctx, order, signal);
  const soFar = async (): Promise<Prisma.MeasurementUpdateManyMutationInput> => {
    const result = await experiment.read(replies);
    return { ...stamp, ...progress(), result };
  };

  let shown = -1;
  const show = async (): Promise<void> => {
    if (shown === replies.size) return;
    shown = replies.size;
    const data = await soFar();
    await ctx.transact((tx) => tx.measurement.updateMany({ where: held, data }));
  };
  const showing = startChore(ctx, { everyMs: SHOW_EVERY_MS, round: show, finish: show });
  try {
    for (const call of experiment.calls.filter((it) => !replies.has(it)))
      replies.set(call, await askWhenIdle(asker, call, signal));
  } finally {
    await showing.stop();
  }

  const tailReview = row.cause === "monthly" ? await reviewTail(ctx, row, signal) : undefined;
  const data = { ...(await soFar()), ...NO_LEASE, tailReview, endedAt: new Date() };
  await ctx.transact(async (tx) => {
    const { count } = await tx.measurement.updateMany({
      where: held,
      data: { ...data, status: "done" },
    });
    if (count === 1 && row.kind === "map") await reportRegressions(tx, row.id);
  });
}

async function fail(ctx: Context, row: Measurement, error: unknown): Promise<void> {
  if (!isBelayError(error)) console.error(`Measurement ${row.id} failed:`, error);
  const problem = isBelayError(error)
    ? error.message
    : "Belay met an unexpected error. See its log.";
  const data = { ...NO_LEASE, status: "failed", problem } as const;
  await ctx.transact((tx) => tx.measurement.updateMany({ where: stillHeld(row), data }));
}
