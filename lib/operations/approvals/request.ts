import { MINUTE_MS } from "@/lib/base";
import { type Approval, type EventData, recordEvent, type Step, type Tx } from "@/lib/platform/db";
import { readLimits } from "@/lib/team/settings";
import { notifyOfApproval } from "./notify";

export type Escalation = Omit<EventData["approval.requested"], "approvalId">;

type StepKey = Pick<Step, "id" | "runId">;

type Request = Pick<
  Approval,
  "binding" | "ruleVersion" | "risk" | "assessmentDigest" | "affectedDigest"
> & { keepCopy?: boolean; groups?: string[] };

export async function newExpiry(tx: Tx): Promise<Date> {
  return new Date(Date.now() + (await readLimits(tx)).approvalMinutes * MINUTE_MS);
}

export async function requestApproval(
  tx: Tx,
  { id: stepId, runId }: StepKey,
  request: Request,
  escalation: Escalation,
): Promise<number> {
  const expiresAt = await newExpiry(tx);
  const approval = await tx.approval.create({
    data: { ...request, stepId, status: "pending", why: escalation.why, expiresAt },
  });
  const data = { approvalId: approval.id, ...escalation };
  await recordEvent(tx, { type: "approval.requested", data, runId, stepId });
  await notifyOfApproval(tx, approval);
  return approval.id;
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
