// Makes a host's map again each month, and after its rules or the planner's model change.
import { DAY_MS, isBelayError, MINUTE_MS } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import { type Host, listHosts, type MeasurementCause, type Prisma } from "@/lib/platform/db";
import type { Chore } from "@/lib/platform/jobs";
import { rulesInForce } from "@/lib/policy/rulebook";
import { monthOf, readTimeZone, startOf } from "@/lib/team/spend";
import { readAttentionSettings } from "../settings";
import { findLastMap } from "./conclude";
import { describeOrder, listOwnPairs } from "./control";
import { isModelWanted } from "./replies";

/** Long enough to make one map of a burst of edits. */
const LOOK_EVERY_MS = 5 * MINUTE_MS;
const KEEP_REPLIES_MS = 90 * DAY_MS;

export function scheduleMaps(ctx: Context): Chore {
  return {
    everyMs: LOOK_EVERY_MS,
    startsLate: true,
    round: (stopping) => queueDueMaps(ctx, stopping),
  };
}

export async function queueDueMaps(ctx: Context, signal?: AbortSignal): Promise<void> {
  await ctx.db.cachedReply.deleteMany({
    where: { at: { lt: new Date(Date.now() - KEEP_REPLIES_MS) } },
  });
  const status = ctx.models.status();
  const { repeats } = await readAttentionSettings(ctx.db);
  if (!repeats || status.state !== "ready" || (await isModelWanted(ctx.db))) return;
  // A hosted planner cannot be measured.
  if (!status.ollamaVersion) return;
  for (const host of await listHosts(ctx.db)) {
    await queueIfDue(ctx, host, status.model, signal).catch((error: unknown) => {
      // Such as a model that is down. The next look tries again.
      if (!isBelayError(error) && !signal?.aborted) throw error;
    });
  }
}

/** Only where a person has made a first map, which gives the design and something to compare with. */
async function queueIfDue(
  ctx: Context,
  host: Host,
  planner: string,
  signal?: AbortSignal,
): Promise<void> {
  const hostId = host.id;
  const last = await findLastMap(
    ctx.db,
    { hostId },
    ({ model }) => model === null || model === planner,
  );
  const versionId = (await rulesInForce(ctx, host)).current?.id;
  if (!last || !versionId) return;
  const { digest: modelDigest } = await ctx.models.find(planner);
  const timeZone = await readTimeZone(ctx.db);
  const month = monthOf(new Date(), timeZone);
  const thisMonth = { gte: startOf(month, timeZone) };

  const has = async (where: Prisma.MeasurementWhereInput): Promise<boolean> =>
    (await ctx.db.measurement.count({ where: { hostId, kind: "map", ...where } })) > 0;
  let cause: MeasurementCause | undefined;
  if (last.modelDigest !== modelDigest || last.problem) cause = "model_changed";
  else if (last.versionId !== versionId) cause = "rules_changed";
  // One that was cancelled is not tried again until something changes. One that failed is, next day.
  const stands = {
    NOT: { status: "failed", createdAt: { lt: new Date(Date.now() - DAY_MS) } },
  } as const;
  const tried = {
    ...stands,
    id: { gt: last.id },
    versionId,
    modelDigest,
    cause: { not: "person" },
  } as const;
  if (cause && (await has(tried))) cause = undefined;
  const isOld = await has({ status: "done", createdAt: { lt: thisMonth.gte } });
  if (isOld && !(await has({ ...stands, cause: "monthly", createdAt: thisMonth })))
    cause = "monthly";
  if (!cause || (await has({ status: "pending" }))) return;

  // The monthly pass asks afresh, as a new Ollama can change the answers of the same weights.
  const edition = cause === "monthly" ? month : last.design.month;
  const ownPairs = await listOwnPairs(ctx.db, hostId);
  const design = { ...last.design, model: null, ownPairs, month: edition };
  const data = await describeOrder(
    ctx,
    { hostId, versionId, design, requesterId: null },
    cause,
    signal,
  );
  await ctx.transact((tx) => tx.measurement.create({ data }));
}
