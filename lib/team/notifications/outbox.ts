// The rows of the outbox: which is next, and what a try makes of it.
import { DAY_MS } from "@/lib/base";
import type { Channel, Delivery, Prisma, Tx } from "@/lib/platform/db";
import { NO_LEASE } from "@/lib/platform/jobs";
import { messageIn, UNANSWERED } from "./notify";
import type { Failure } from "./post";

/** The wait after each failed try. The try after the last wait is the final one. */
const BACK_OFF_SECONDS = [5, 30, 120, 300, 900, 1800, 3600, 7200];
const SLACK_PACE_MS = 1000;
const KEPT_MS = 30 * DAY_MS;

export function isDue(): Prisma.DeliveryWhereInput {
  return { status: "queued", dueAt: { lte: new Date() } };
}

function fromNow(ms: number): Date {
  return new Date(Date.now() + ms);
}

/** Returns false if the channel was removed meanwhile, or its lease has passed to another. */
async function releaseChannel(
  tx: Tx,
  { id, leaseOwner }: Channel,
  restMs: number = 0,
): Promise<boolean> {
  const data = { ...NO_LEASE, restUntil: fromNow(restMs) };
  return (await tx.channel.updateMany({ where: { id, leaseOwner }, data })).count === 1;
}

export function findDue(db: Tx, channelId: number): Promise<Delivery | null> {
  return db.delivery.findFirst({
    where: { channelId, ...isDue() },
    orderBy: [{ dueAt: "asc" }, { id: "asc" }],
  });
}

export async function isStillWanted(db: Tx, delivery: Delivery): Promise<boolean> {
  const { subjectKind, subjectId: id } = delivery;
  if (subjectKind === null || id === null) return true;
  const pending = { id, status: "pending" } as const;
  switch (subjectKind) {
    case "approval":
      // After downtime, the worker may not have marked it as expired yet.
      return (
        (await db.approval.count({ where: { ...pending, expiresAt: { gt: new Date() } } })) > 0
      );
    case "rule_version":
      return (await db.ruleVersion.count({ where: pending })) > 0;
    case "emergency":
      return (await db.emergency.count({ where: { id, ...UNANSWERED } })) > 0;
  }
}

export async function recordDrop(tx: Tx, channel: Channel, { id }: Delivery): Promise<void> {
  if (!(await releaseChannel(tx, channel))) return;
  await tx.delivery.update({ where: { id }, data: { status: "dropped" } });
}

export async function recordTry(
  tx: Tx,
  channel: Channel,
  delivery: Delivery,
  failure: Failure | null,
): Promise<void> {
  const restMs = Math.max(failure?.retryAfterMs ?? 0, channel.kind === "slack" ? SLACK_PACE_MS : 0);
  if (!(await releaseChannel(tx, channel, restMs))) return;
  const outcome = failure ? afterFailure(delivery, failure) : ({ status: "sent" } as const);
  await tx.delivery.update({
    where: { id: delivery.id },
    data: { ...outcome, tries: delivery.tries + 1 },
  });
  await tx.delivery.deleteMany({
    where: { status: { not: "queued" }, at: { lt: fromNow(-KEPT_MS) } },
  });
}

function afterFailure(delivery: Delivery, { error }: Failure): Prisma.DeliveryUpdateInput {
  // Whoever sent a test is waiting for the result.
  const wait = messageIn(delivery).type === "test" ? undefined : BACK_OFF_SECONDS[delivery.tries];
  if (wait === undefined) return { status: "failed", lastError: error };
  return { dueAt: fromNow(wait * 1000), lastError: error };
}
