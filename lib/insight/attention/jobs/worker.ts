// Carries out measurements one at a time, as a local model answers one call at a time.
import { randomUUID } from "node:crypto";
import { isBelayError } from "@/lib/base/errors";
import type { Context } from "@/lib/platform/context";
import type { Measurement, Prisma } from "@/lib/platform/db";
import {
  LEASE_MS,
  leaseFor,
  NO_LEASE,
  notLeased,
  startPolling,
  type Worker,
} from "@/lib/platform/jobs";
import { reportRegressions, reviewTail } from "./conclude";
import { designOf } from "./design";
import { prepare } from "./prepare";
import { askWhenIdle } from "./replies";

const POLL_MS = 2000;
/** Each announcement renders every open page again. */
const SHOW_EVERY_MS = 1000;

type Held = { id: number; status: "pending"; leaseOwner: string };

export function startMeasuring(ctx: Context): Worker {
  let inHand: { held: Held; halt: AbortController; work: Promise<void> } | undefined;

  async function claim(): Promise<void> {
    if (inHand) {
      if ((await ctx.db.measurement.count({ where: inHand.held })) === 0) inHand?.halt.abort();
      return;
    }
    const free = { status: "pending", ...notLeased() } as const;
    const next = await ctx.db.measurement.findFirst({ where: free, orderBy: { id: "asc" } });
    if (!next) return;
    const held: Held = { id: next.id, status: "pending", leaseOwner: randomUUID() };
    const lease = (where: Prisma.MeasurementWhereInput): Promise<{ count: number }> =>
      ctx.db.measurement.updateMany({ where, data: leaseFor(held.leaseOwner) });
    if ((await lease({ id: next.id, ...free })).count === 0) return;

    const renewal = setInterval(() => void lease(held).catch(console.error), LEASE_MS / 3);
    const halt = new AbortController();
    const work = measure(ctx, next, held, halt.signal)
      .catch((error: unknown) => breakOff(ctx, held, error, halt.signal))
      .catch(console.error)
      .finally(() => {
        clearInterval(renewal);
        inHand = undefined;
      });
    inHand = { held, halt, work };
  }

  const stopPolling = startPolling(ctx, POLL_MS, claim);
  return {
    async stop() {
      await stopPolling();
      inHand?.halt.abort();
      await inHand?.work;
    },
  };
}

async function measure(
  ctx: Context,
  row: Measurement,
  held: Held,
  signal: AbortSignal,
): Promise<void> {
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
  let showing = show().catch(console.error);
  const timer = setInterval(
    () => (showing = showing.then(show).catch(console.error)),
    SHOW_EVERY_MS,
  );
  try {
    for (const call of experiment.calls.filter((it) => !replies.has(it)))
      replies.set(call, await askWhenIdle(asker, call, signal));
  } finally {
    clearInterval(timer);
    await showing.then(show);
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

/** One that was halted stays as it is: cancelled, or pending for the next start. */
async function breakOff(
  ctx: Context,
  held: Held,
  error: unknown,
  signal: AbortSignal,
): Promise<void> {
  if (!signal.aborted && !isBelayError(error))
    console.error(`Measurement ${held.id} failed:`, error);
  const problem = isBelayError(error)
    ? error.message
    : "Belay met an unexpected error. See its log.";
  const data = { ...NO_LEASE, ...(!signal.aborted && ({ status: "failed", problem } as const)) };
  await ctx.transact((tx) => tx.measurement.updateMany({ where: held, data }));
}
