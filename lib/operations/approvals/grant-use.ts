// Whether a grant still holds, and whether it covers a command.
import { BelayError } from "@/lib/base";
import { NO_INPUTS } from "@/lib/engine/guard";
import type { LoadedStep } from "@/lib/operations/runs";
import { type Approval, type Grant, keeperOf, recordEvent, type Tx } from "@/lib/platform/db";
import { readAssessment, type StoredAssessment } from "@/lib/policy/assessment";
import { findMove, outgrowsGrant } from "@/lib/policy/previews";
import { findLapse, type Subject } from "./binding";
import { type Asker, deedsOf, grantableDeeds, holderOf, LASTS_MS, spanOf } from "./grant-terms";
import { groupsNamedIn } from "./groups";

/** Why a grant no longer holds. Undefined while it does. */
export async function whyEnded(
  db: Tx,
  grant: Grant,
  approval: Approval,
): Promise<string | undefined> {
  if (grant.revokedAt) return "it was revoked";
  if (approval.status !== "approved" && approval.status !== "used")
    return "the approval that it came with was withdrawn or expired";
  const since = { gt: grant.createdAt, lt: grant.expiresAt };
  const { host } = await db.step
    .findUniqueOrThrow({ where: { id: approval.stepId } })
    .run({ select: { host: true } });
  const newVersions = await db.ruleVersion.count({
    where: { hostId: keeperOf(host), OR: [{ createdAt: since }, { decidedAt: since }] },
  });
  if (newVersions > 0) return "the rules changed";
  if (grant.expiresAt > new Date()) return findLapse(db, approval);
  const wasCutShort =
    grant.expiresAt.getTime() - grant.createdAt.getTime() < LASTS_MS[spanOf(grant)];
  return wasCutShort ? "the rules changed" : "its time ran out";
}

/** The oldest grant that covers all of a command which nobody has been asked about. */
export async function findGrant(
  db: Tx,
  run: Asker,
  step: Pick<LoadedStep, "approval">,
  { stored, ruleVersion }: Subject,
): Promise<Grant | undefined> {
  const deeds = step.approval ? undefined : grantableDeeds(run, stored);
  if (!deeds) return undefined;
  for (const grant of await listHeld(db, run)) {
    if (grant.sessionId !== null && grant.sessionId !== run.hookCall?.sessionId) continue;
    const granted = deedsOf(grant);
    if (!deeds.every((it) => granted.includes(it))) continue;
    const approval = await db.approval.findUniqueOrThrow({ where: { id: grant.approvalId } });
    if (approval.ruleVersion !== ruleVersion || (await whyEnded(db, grant, approval))) continue;
    if (isNoGraver(stored, await readAssessment(db, approval.assessmentDigest))) return grant;
  }
  return undefined;
}

function isNoGraver(now: StoredAssessment, shown: StoredAssessment): boolean {
  const hasMoved = now.surroundings !== undefined && now.surroundings !== shown.surroundings;
  return (
    now.risk <= shown.risk &&
    String(groupsNamedIn(now)) === String(groupsNamedIn(shown)) &&
    now.proof === shown.proof &&
    // A context or remote can keep its name and lead somewhere else.
    [NO_INPUTS, shown.inputsDigest].includes(now.inputsDigest) &&
    !hasMoved &&
    !findMove(shown, now) &&
    !outgrowsGrant(shown, now) &&
    !(shown.fence?.isOn && now.fence?.isOn === false)
  );
}

/** An agent's own rule files change without Belay's knowing, until its hook names another version. */
export async function endOutdatedGrants(tx: Tx, run: Asker, ruleVersion: string): Promise<void> {
  for (const { id, approvalId } of await listHeld(tx, run)) {
    if ((await tx.approval.count({ where: { id: approvalId, ruleVersion } })) > 0) continue;
    await tx.grant.update({ where: { id }, data: { expiresAt: new Date() } });
  }
}

/** Call it in the transaction that lets the command go. Throws a conflict if it has just been revoked. */
export async function recordUse(
  tx: Tx,
  grant: Grant,
  { id: stepId, runId }: Pick<LoadedStep, "id" | "runId">,
): Promise<void> {
  const { count } = await tx.grant.updateMany({
    where: { id: grant.id, revokedAt: null },
    data: { uses: { increment: 1 } },
  });
  if (count === 0) throw new BelayError("conflict", "The grant was revoked in the meantime.");
  const data = { grantId: grant.id, covers: deedsOf(grant).join("; ") };
  await recordEvent(tx, { type: "grant.used", data, runId, stepId });
}

export async function holdsGrant(db: Tx, run: Asker): Promise<boolean> {
  return (await listHeld(db, run)).length > 0;
}

async function listHeld(db: Tx, run: Asker): Promise<Grant[]> {
  return db.grant.findMany({
    where: { holder: await holderOf(db, run), revokedAt: null, expiresAt: { gt: new Date() } },
    orderBy: { id: "asc" },
  });
}
