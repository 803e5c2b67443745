import { askTiersAgain } from "@/lib/agents/tiers";
import { maskCommand } from "@/lib/engine/secrets";
import type { LoadedRun, LoadedStep } from "@/lib/operations/runs";
import type { Context } from "@/lib/platform/context";
import { type Approval, recordEvent } from "@/lib/platform/db";
import {
  assessRehearsing,
  originalCommand,
  readAssessment,
  type StoredAssessment,
  toStored,
  withStage,
} from "@/lib/policy/assessment";
import { checkStep } from "./check-step";
import { loadRunRules } from "./rules";

/**
 * Checks a waiting step again if its previews are missing or the rules have changed, and returns whether
 * it did. Under new rules, its request is kept if the verdict, risk and reasons are the same, or else replaced.
 * That of a plan is always replaced, with every step checked again.
 */
export async function recheckWaiting(
  ctx: Context,
  run: LoadedRun,
  step: LoadedStep,
  approval: Approval,
): Promise<boolean> {
  const shown = await readAssessment(ctx.db, approval.assessmentDigest);
  if (shown.isPreviewing) {
    await withStage((stage) => checkStep(ctx, run, step, stage));
    return true;
  }
  const rules = await loadRunRules(ctx, run);
  const ruleVersion = rules.version;
  if (ruleVersion === approval.ruleVersion) return false;

  const command = originalCommand(ctx.config, step);
  const isSame = await withStage(async (stage) => {
    const how = { stage, isFirstCheck: false };
    const assessment = await assessRehearsing(ctx, run.host, rules, command, how);
    const found = toStored(assessment, rules, maskCommand(command).secrets);
    if (!shown.laterSteps && gistOf(found) === gistOf(shown)) return true;
    await checkStep(ctx, { ...run, ruleVersion }, step, stage);
    return false;
  });
  if (!isSame) return true;
  await ctx.transact(async (tx) => {
    const { count } = await tx.approval.updateMany({
      where: { id: approval.id, status: "pending" },
      data: { ruleVersion },
    });
    if (count === 0) return;
    await askTiersAgain(tx, approval.id);
    const data = { approvalId: approval.id, ruleVersion };
    await recordEvent(tx, { type: "approval.rechecked", data, runId: run.id, stepId: step.id });
  });
  return true;
}

function gistOf({ verdict, risk, reasons, deciders, proof }: StoredAssessment): string {
  const said = reasons.map((it) => [it.message, it.file, it.line, it.quote, it.versionId]);
  return JSON.stringify([verdict, risk, said, deciders, proof]);
}
