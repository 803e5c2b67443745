// Half a plan can be worse than none, so a plan stops as soon as a later step is known to be denied.
import { voidApproval } from "@/lib/operations/approvals";
import { applyDecision } from "@/lib/operations/decision";
import {
  type LoadedRun,
  type LoadedStep,
  loadRun,
  movedOn,
  proposeStep,
  withdrawSteps,
} from "@/lib/operations/runs";
import type { Context } from "@/lib/platform/context";
import type { LaterStep } from "@/lib/policy/assessment";

/** Withdraws the present step, and puts the denied one on record in its place, so that the planner learns why. */
export function abandonPlan(
  ctx: Context,
  run: LoadedRun,
  step: LoadedStep,
  { command, binding, assessment: stored }: LaterStep,
  ruleVersion: string,
): Promise<void> {
  return ctx.transact(async (tx) => {
    const lastStep = async (): Promise<LoadedStep | undefined> =>
      (await loadRun(tx, run.id)).steps.at(-1);
    const present = await lastStep();
    if (present?.id !== step.id || present.status !== step.status) throw movedOn(run.id);

    await withdrawSteps(tx, run.id);
    if (step.approval)
      await voidApproval(tx, step, step.approval, "The guard denies a later step of its plan.");
    await proposeStep(tx, ctx.config, run, {
      command,
      position: step.position + 1,
      reason: null,
      citedRules: [],
      by: "model",
    });
    const denied = await lastStep();
    const check = { binding, ruleVersion, stored, affected: [], durationMs: 0 };
    if (denied) await applyDecision(tx, denied, check, { status: "denied" });
  });
}
