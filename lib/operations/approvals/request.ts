import { MINUTE_MS } from "@/lib/base/time";
import { type Approval, type EventData, recordEvent, type Step, type Tx } from "@/lib/platform/db";
import { readLimits } from "@/lib/team/settings";
import { notifyOfApproval } from "./notify";

export type Escalation = Omit<EventData["approval.requested"], "approvalId">;

type StepKey = Pick<Step, "id" | "runId">;

type Request = Pick<
  Approval,
  "binding" | "ruleVersion" | "risk" | "assessmentDigest" | "affectedDigest"
> & { keepCopy?: boolean };

export async function newExpiry(tx: Tx): Promise<Date> {
  return new Date(Date.now() + (await readLimits(tx)).approvalMinutes * MINUTE_MS);
}

export async function requestApproval(
  tx: Tx,
  step: StepKey,
  request: Request,
  escalation: Escalation,
): Promise<number> {
  const approval = await tx.approval.create({
    data: {
      ...request,
      stepId: step.id,
      status: "pending",
      why: escalation.why,
      expiresAt: await newExpiry(tx),
    },
  });
  await recordEvent(tx, {
    type: "approval.requested",
    data: { approvalId: approval.id, ...escalation },
    runId: step.runId,
    stepId: step.id,
  });
  await notifyOfApproval(tx, approval);
  return approval.id;
}

export async function voidApproval(
  tx: Tx,
  step: StepKey,
  { id }: Approval,
  why: string,
): Promise<void> {
  await tx.approval.updateMany({
    where: { id, status: { in: ["pending", "approved"] } },
    data: { status: "void" },
  });
  await recordEvent(tx, {
    type: "approval.voided",
    data: { approvalId: id, why },
    runId: step.runId,
    stepId: step.id,
  });
}
