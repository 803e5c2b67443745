import { setTimeout } from "node:timers/promises";
import { formatDuration } from "@/lib/base";
import { estimateMeasurement, measurementJobs, startMeasurement } from "@/lib/insight/attention";
import type { Context } from "@/lib/platform/context";
import type { Measurement } from "@/lib/platform/db";
import { startWork } from "@/lib/platform/jobs";
import { getPracticeHost } from "@/lib/policy/hosts";

const ADMIN = { id: "bench", name: "Bench", role: "admin", email: "bench@example.com" } as const;
const TELL_EVERY_MS = 60_000;

/** Measures the practice host as the Attention page would. Throws unless it ends as done. */
export async function measure(
  ctx: Context,
  design: Record<string, unknown>,
): Promise<{ estimated: Measurement; ended: Measurement }> {
  const { db } = ctx;
  const admin = await db.user.upsert({ where: { id: ADMIN.id }, create: ADMIN, update: {} });
  const hostId = (await getPracticeHost(db)).id;
  // What an earlier run left unfinished would go first. Its replies stay in the cache.
  await db.measurement.deleteMany({ where: { status: "pending" } });
  const estimated = await estimateMeasurement(ctx, admin, { ...design, hostId });
  await startMeasurement(ctx, admin, estimated);

  const worker = startWork(ctx, [measurementJobs(ctx)]);
  let [row, toldAt] = [estimated, 0];
  do {
    if (Date.now() - toldAt > TELL_EVERY_MS) {
      const left = formatDuration(row.estimateMs);
      console.error(`${row.kind}: ${row.callsDone} of ${row.calls} calls, about ${left} to go`);
      toldAt = Date.now();
    }
    await setTimeout(250);
    row = await db.measurement.findUniqueOrThrow({ where: { id: estimated.id } });
  } while (row.status === "pending");
  await worker.stop();
  if (row.status !== "done") throw new Error(`The ${row.kind} ${row.status}. ${row.problem}`);
  return { estimated, ended: row };
}
