// When each tier is called.
import { plural } from "@/lib/base";
import type { Assessment } from "@/lib/engine/guard";
import { type Prisma, recordEvent, type Trigger, type Tx } from "@/lib/platform/db";
import { readTierSettings, REVIEW, VERIFY } from "@/lib/team/settings";
import { lowestCpu } from "./load";
import { triggersOf } from "./opinions";

interface Request {
  approvalId: number;
  stepId: number;
  runId: number;
}

export type Stakes = Pick<Assessment, "risk" | "readOnly" | "changeKinds">;

/** For a stored assessment, which keeps its files and not their kinds of change. */
export function changeKindsOf(
  affected: Assessment["affected"],
): NonNullable<Stakes["changeKinds"]> {
  return affected.flatMap(({ change }) => (change === "write" ? [] : change));
}

/** Queues the opinions on a new request. Review does not wait for Verify when it is due anyway. */
export async function callTiers(tx: Tx, request: Request, assessment: Stakes): Promise<void> {
  if (assessment.readOnly) return;
  await tx.opinion.create({ data: { approvalId: request.approvalId, tier: VERIFY } });
  const triggers = [await highRisk(tx, assessment), await busyHost(tx, request.runId)];
  for (const trigger of triggers) if (trigger) await callReview(tx, request, trigger);
}

/** The rules have changed under a request. An objection stands, and no other word does. */
export async function askTiersAgain(tx: Tx, approvalId: number): Promise<void> {
  const where: Prisma.OpinionWhereInput = {
    approvalId,
    status: { in: ["pending", "agrees", "unsure"] },
  };
  const outdated = await tx.opinion.findMany({ where });
  // New rows, so that an answer which is still on its way finds none to fill.
  await tx.opinion.deleteMany({ where });
  await tx.opinion.createMany({
    data: outdated.map(({ tier, triggers }) => ({
      approvalId,
      tier,
      triggers: triggers ?? undefined,
    })),
  });
}

/** Review is asked once, however many triggers there are, and each is recorded. */
export async function callReview(
  tx: Tx,
  { approvalId, ...place }: Request,
  trigger: Trigger,
): Promise<void> {
  const where = { approvalId_tier: { approvalId, tier: REVIEW } };
  const earlier = await tx.opinion.findUnique({ where });
  const known = (earlier && triggersOf(earlier)) ?? [];
  const triggers = [...known.filter((it) => it.trigger !== trigger.trigger), trigger];
  await tx.opinion.upsert({
    where,
    create: { ...where.approvalId_tier, triggers },
    update: { triggers },
  });
  await recordEvent(tx, { type: "review.called", data: { approvalId, ...trigger }, ...place });
}

async function highRisk(tx: Tx, { risk, changeKinds }: Stakes): Promise<Trigger | undefined> {
  const { riskFrom, onDelete, onPermissions } = (await readTierSettings(tx)).triggers;
  const changes = new Set(changeKinds);
  const why =
    (risk >= riskFrom && `Its risk is ${risk}.`) ||
    (onDelete && changes.has("delete") && "It deletes files.") ||
    (onPermissions && changes.has("permissions") && "It changes permissions.");
  return why ? { trigger: "risk", why } : undefined;
}

async function busyHost(tx: Tx, runId: number): Promise<Trigger | undefined> {
  const { cpuPercent, cpuMinutes } = (await readTierSettings(tx)).triggers;
  const { hostId } = await tx.run.findUniqueOrThrow({ where: { id: runId } });
  const lowest = await lowestCpu(tx, hostId, cpuMinutes);
  if (lowest === undefined || lowest <= cpuPercent) return undefined;
  const why = `The host's CPU has been over ${cpuPercent}% for ${plural(cpuMinutes, "minute")}.`;
  return { trigger: "load", why };
}
