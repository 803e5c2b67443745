import { callTiers, type Stakes } from "@/lib/agents/tiers";
import {
  groupsNamedIn,
  requestApproval,
  storeCovered,
  type Subject,
  voidApproval,
} from "@/lib/operations/approvals";
import { type LoadedStep, moveStep } from "@/lib/operations/runs";
import { recordSignals } from "@/lib/operations/transcript";
import { putJson, recordEvent, type Signal, type Tx } from "@/lib/platform/db";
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
  const { stored, durationMs, binding, ruleVersion } = check;
  const { verdict, risk, readOnly, summary, retry, undo } = stored;
  const place = { runId: step.runId, stepId: step.id };
  const assessmentDigest = await putJson(tx, stored);
  const last = step.status === "ready";
  await moveStep(
    tx,
    step,
    { status: decision.status, verdict, risk, readOnly, assessmentDigest },
    { type: "guard.checked", data: { verdict, risk, summary, assessmentDigest, last, durationMs } },
  );
  if (retry && step.status === "proposed")
    await recordEvent(tx, { type: "retry.noticed", data: retry, ...place });
  await recordSignals(tx, place, check.signals ?? []);

  if (decision.status === "denied" && step.approval)
    await voidApproval(tx, step, step.approval, "The guard now denies it.");
  if (decision.status !== "awaiting") return;

  const { escalation } = decision;
  if (step.approval) await voidApproval(tx, step, step.approval, escalation.why);
  const affectedDigest = check.affectedDigest ?? (await storeCovered(tx, check.affected));
  // The wish for a copy outlives the approval that it came with.
  const keepCopy = undo?.wasAsked && undo.fits;
  const request = { binding, ruleVersion, risk, assessmentDigest, affectedDigest, keepCopy };
  const groups = groupsNamedIn(stored);
  const approvalId = await requestApproval(tx, step, { ...request, groups }, escalation);
  if (check.forTiers) await callTiers(tx, { approvalId, ...place }, check.forTiers);
}
