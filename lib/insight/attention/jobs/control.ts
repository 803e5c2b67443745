// A measurement is estimated first, and then started, cancelled and resumed.
import { z } from "zod";
import { BelayError, parseInput, rowId } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import {
  getHost,
  type Measurement,
  type MeasurementCause,
  type MeasurementStatus,
  type Prisma,
  recordEvent,
  type Tx,
} from "@/lib/platform/db";
import { NO_LEASE } from "@/lib/platform/jobs";
import { rulesInForce } from "@/lib/policy/rulebook";
import { type Actor, forApprover, requireRole } from "@/lib/team/auth";
import { type Design, designInput, type MapDesign } from "./design";
import { type Order, prepare } from "./prepare";

const MOST_PENDING = 10;

const idInput = z.object({ id: rowId });

/** Makes one small call to time the model, and nothing more until someone starts it. */
export async function estimateMeasurement(
  ctx: Context,
  actor: Actor,
  input: unknown,
): Promise<Measurement> {
  requireRole(actor, "approver");
  const { hostId, ...asked } = parseInput(designInput, input);
  const { current } = await rulesInForce(ctx, await getHost(ctx.db, hostId));
  const design: Design =
    asked.kind === "map" ? { ...asked, ownPairs: await listOwnPairs(ctx.db, hostId) } : asked;
  const order = { hostId, design, requesterId: actor.id, versionId: current?.id ?? null };
  const data = await describeOrder(ctx, order, "person");

  return ctx.transact(async (tx) => {
    const { kind, stepId } = data;
    const unstarted = { hostId, kind, stepId, requesterId: actor.id, status: "estimated" } as const;
    await tx.measurement.deleteMany({ where: unstarted });
    return tx.measurement.create({ data });
  });
}

export async function describeOrder(
  ctx: Context,
  order: Order,
  cause: MeasurementCause,
  signal?: AbortSignal,
): Promise<Prisma.MeasurementUncheckedCreateInput> {
  const { design } = order;
  const { stamp, progress } = await prepare(ctx, order, signal);
  const stepId = design.kind === "influence" ? design.stepId : null;
  const status = cause === "person" ? "estimated" : "pending";
  return { ...order, ...stamp, ...progress(), kind: design.kind, stepId, cause, status };
}

export function listOwnPairs(tx: Tx, hostId: number): Promise<MapDesign["ownPairs"]> {
  const select = { ruleKey: true, breaking: true, twin: true };
  return tx.probe.findMany({ where: { hostId }, select, orderBy: { id: "asc" } });
}

/** Also resumes one, as its replies so far are cached. */
export const startMeasurement = forApprover(idInput, async (tx, actor, { id }) => {
  if ((await tx.measurement.count({ where: { status: "pending" } })) >= MOST_PENDING) {
    throw new BelayError(
      "conflict",
      `${MOST_PENDING} measurements are waiting. Cancel one, or try later.`,
    );
  }
  const startable: MeasurementStatus[] = ["estimated", "cancelled", "failed"];
  const { hostId, kind, calls } = await move(tx, id, startable, "pending");
  const data = { measurementId: id, hostId, kind, calls };
  await recordEvent(tx, { type: "attention.started", data, by: actor });
});

export const cancelMeasurement = forApprover(idInput, async (tx, actor, { id }) => {
  const discarded = await tx.measurement.deleteMany({ where: { id, status: "estimated" } });
  if (discarded.count > 0) return;
  const { hostId } = await move(tx, id, ["pending"], "cancelled");
  await recordEvent(tx, {
    type: "attention.cancelled",
    data: { measurementId: id, hostId },
    by: actor,
  });
});

async function move(
  tx: Tx,
  id: number,
  from: MeasurementStatus[],
  status: MeasurementStatus,
): Promise<Measurement> {
  const { count } = await tx.measurement.updateMany({
    where: { id, status: { in: from } },
    data: { status, problem: null, ...NO_LEASE },
  });
  if (count === 0)
    throw new BelayError("conflict", "That measurement has changed. Reload the page.");
  return tx.measurement.findUniqueOrThrow({ where: { id } });
}
