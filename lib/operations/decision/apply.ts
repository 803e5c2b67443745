import { callTiers, changeKindsOf, type Stakes } from "@/lib/agents/tiers";
import {
  groupsNamedIn,
  notifyOfApproval,
  requestApproval,
  storeCovered,
  type Subject,
  type Terms,
  voidApproval,
} from "@/lib/operations/approvals";
import { type LoadedStep, moveStep } from "@/lib/operations/runs";
import { recordSignals } from "@/lib/operations/transcript";
import { type Approval, putJson, recordEvent, type Signal, type Tx } from "@/lib/platform/db";
import { asWholePlan } from "@/lib/policy/assessment";
import type { Decision } from "./decide";

/** One check of a step, as it goes on record. */
export interface Check extends Subject {
  durationMs: number;
  /** `affected`, if the caller has stored it, as a long list would hold up the transaction. */
  affectedDigest?: string;
  /** What this command shows about its planner's context. */
  signals?: Signal[];
  /** Without this the tiers are not asked. */
  forTiers?: Stakes;
}

/** Moves the step and records why. It voids an approval that no longer counts, and asks for any new one. */
export async function applyDecision(
  tx: Tx,
  step: LoadedStep,
  check: Check,
  decision: Decision,
): Promise<void> {
  const assessmentDigest = await recordCheck(tx, step, check, decision.status);
  if (decision.status === "denied" && step.approval)
    await voidApproval(tx, step, step.approval, "The guard now denies it.");
  if (decision.status !== "awaiting") return;

  const { escalation } = decision;
  if (step.approval) await voidApproval(tx, step, step.approval, escalation.why);
  const terms = await termsOf(tx, check, assessmentDigest);
  const approval = await requestApproval(tx, step, terms, escalation);
  if (!check.stored.isPreviewing) await announce(tx, step, approval, check);
}

/** For a request that went ahead of its previews. Nobody could approve it yet, so its terms may still change. */
export async function fillInRequest(tx: Tx, step: LoadedStep, check: Check): Promise<void> {
  if (check.stored.verdict === "deny") return applyDecision(tx, step, check, { status: "denied" });
  const data = await termsOf(tx, check, await recordCheck(tx, step, check, "awaiting"));
  const approval = await tx.approval.update({ where: { id: step.approval?.id }, data });
  await announce(tx, step, approval, check);
}

/** Returns the digest of the stored assessment. */
async function recordCheck(
  tx: Tx,
  step: LoadedStep,
  { stored, durationMs, signals }: Check,
  status: Decision["status"],
): Promise<string> {
  const { verdict, risk, readOnly, summary, retry } = stored;
  const place = { runId: step.runId, stepId: step.id };
  const assessmentDigest = await putJson(tx, stored);
  const last = step.status === "ready";
  await moveStep(
    tx,
    step,
    { status, verdict, risk, readOnly, assessmentDigest },
    { type: "guard.checked", data: { verdict, risk, summary, assessmentDigest, last, durationMs } },
  );
  if (retry && step.status === "proposed")
    await recordEvent(tx, { type: "retry.noticed", data: retry, ...place });
  await recordSignals(tx, place, signals ?? []);
  return assessmentDigest;
}

async function termsOf(tx: Tx, check: Check, assessmentDigest: string): Promise<Terms> {
  const { stored, binding, ruleVersion } = check;
  const whole = asWholePlan(stored);
  const { risk, undo } = whole;
  const affectedDigest = check.affectedDigest ?? (await storeCovered(tx, check.affected));
  // The wish for a copy outlives the approval that it came with.
  const keepCopy = undo?.wasAsked && undo.fits;
  const groups = groupsNamedIn(whole);
  return { binding, ruleVersion, risk, assessmentDigest, affectedDigest, keepCopy, groups };
}

/** People and tiers hear of a request once it can be approved, so that they hear the exact effect. */
async function announce(
  tx: Tx,
  { id: stepId, runId }: LoadedStep,
  approval: Approval,
  { forTiers, stored }: Check,
): Promise<void> {
  await notifyOfApproval(tx, approval);
  if (!forTiers) return;
  const { risk, readOnly, affected } = asWholePlan(stored);
  const changeKinds = [...(forTiers.changeKinds ?? []), ...changeKindsOf(affected)];
  await callTiers(tx, { approvalId: approval.id, runId, stepId }, { risk, readOnly, changeKinds });
}
