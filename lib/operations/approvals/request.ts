import { MINUTE_MS } from "@/lib/base";
import { type Approval, type EventData, recordEvent, type Step, type Tx } from "@/lib/platform/db";
import { readLimits } from "@/lib/team/settings";

export type Escalation = Omit<EventData["approval.requested"], "approvalId">;

type StepKey = Pick<Step, "id" | "runId">;

/** What a yes would cover, and who is to give it. */
export type Terms = Pick<
  Approval,
  "binding" | "ruleVersion" | "risk" | "assessmentDigest" | "affectedDigest"
> & { keepCopy?: boolean; groups?: string[] };

export async function newExpiry(tx: Tx): Promise<Date> {
  return new Date(Date.now() + (await readLimits(tx)).approvalMinutes * MINUTE_MS);
}

export async function requestApproval(
  tx: Tx,
  { id: stepId, runId }: StepKey,
  terms: Terms,
  escalation: Escalation,
): Promise<Approval> {
  const expiresAt = await newExpiry(tx);
  const approval = await tx.approval.create({
    data: { ...terms, stepId, status: "pending", why: escalation.why, expiresAt },
  });
  const data = { approvalId: approval.id, ...escalation };
  await recordEvent(tx, { type: "approval.requested", data, runId, stepId });
  return approval;
}

export async function voidApproval(
  tx: Tx,
  { id: stepId, runId }: StepKey,
  { id }: Approval,
  why: string,
): Promise<void> {
  await tx.approval.updateMany({
    where: { id, status: { in: ["pending", "approved"] } },
    data: { status: "void" },
  });
  await recordEvent(tx, { type: "approval.voided", data: { approvalId: id, why }, runId, stepId });
}
