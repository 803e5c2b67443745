import { type Assessment, digestSurroundings } from "@/lib/engine/guard";
import { maskCommand, maskText } from "@/lib/engine/secrets";
import { bindingOf, storeCovered, whyOutdated } from "@/lib/operations/approvals";
import { applyDecision, decide, involvesPerson, situationOf } from "@/lib/operations/decision";
import type { LoadedRun, LoadedStep } from "@/lib/operations/runs";
import { weighCommand } from "@/lib/operations/transcript";
import { offerUndo } from "@/lib/operations/undo";
import type { Context } from "@/lib/platform/context";
import type { Host } from "@/lib/platform/db";
import { findHeldOpen, machineOf } from "@/lib/platform/machines";
import {
  assess,
  originalCommand,
  readAssessment,
  type StoredAssessment,
  toStored,
} from "@/lib/policy/assessment";
import { askPreviews } from "@/lib/policy/previews";
import { findRetry } from "./retries";
import { loadRunRules, type RunRules } from "./rules";

/** What a step that may run was cleared with. */
export interface Clearance {
  command: string;
  rules: RunRules;
  assessment: Assessment;
}

/**
 * Puts a step to the guard, when it is proposed and again just before it runs, and moves it to
 * denied, awaiting or ready. Returns null unless it is ready.
 */
export async function checkStep(
  ctx: Context,
  run: LoadedRun,
  step: LoadedStep,
): Promise<Clearance | null> {
  const { host } = run;
  const rules = await loadRunRules(ctx, run);
  const startedAt = Date.now();
  const command = originalCommand(ctx.config, step);
  const { secrets } = maskCommand(command);

  // What would it do, and do the rules allow that?
  const assessment = await assess(ctx, host, rules, command);
  const retry = step.assessmentDigest
    ? (await readAssessment(ctx.db, step.assessmentDigest)).retry
    : await findRetry(ctx, run, rules, step, assessment);
  const stored: StoredAssessment = { ...toStored(assessment, rules, secrets), retry };

  // Must a person be asked, or asked again?
  const { signals, doubt } = await weighCommand(ctx, run, step, { assessment, retry, rules });
  const situation = { ...situationOf(run, step, stored), isFallback: rules.isFallback, doubt };
  if (involvesPerson(situation))
    Object.assign(stored, await lookCloser(ctx, host, assessment, secrets));
  const { affected } = assessment;
  const binding = bindingOf(ctx.config.secret, command, host);
  const subject = { binding, ruleVersion: rules.version, stored, affected };
  if (step.approval) situation.outdated = await whyOutdated(ctx.db, step.approval, subject);
  const decision = decide(situation);

  // Record it, with what that person needs to know.
  const isAsking = decision.status === "awaiting";
  if (isAsking) Object.assign(stored, await adviseApprover(ctx, host, step, assessment));
  const affectedDigest = isAsking ? await storeCovered(ctx.db, affected) : undefined;
  const durationMs = Date.now() - startedAt;
  const check = { ...subject, affectedDigest, signals, durationMs, forTiers: assessment };
  await ctx.transact((tx) => applyDecision(tx, step, check, decision));
  return decision.status === "ready" ? { command, rules, assessment } : null;
}

/** What an approval is bound to besides the files. */
async function lookCloser(
  { config }: Context,
  host: Host,
  assessment: Assessment,
  secrets: string[],
): Promise<Partial<StoredAssessment>> {
  const { facts } = machineOf(host, config);
  const place = { cwd: host.cwd, facts, kubeContext: host.kubeContext ?? undefined };
  return {
    ...(await askPreviews({ config, host, assessment }, secrets)),
    surroundings: await digestSurroundings(assessment, place),
  };
}

async function adviseApprover(
  ctx: Context,
  host: Host,
  step: LoadedStep,
  assessment: Assessment,
): Promise<Pick<StoredAssessment, "undo" | "heldOpen">> {
  const deleted = assessment.affected.filter(({ change }) => change === "delete");
  // Open files are found only on this machine.
  const heldOpen = host.kind === "ssh" ? [] : await findHeldOpen(deleted.map(({ path }) => path));
  const wishes = await ctx.db.approval.count({ where: { stepId: step.id, keepCopy: true } });
  return {
    undo: await offerUndo(
      machineOf(host, ctx.config).files,
      ctx.config.dataDir,
      assessment,
      wishes > 0,
    ),
    heldOpen: heldOpen.map((path) => maskText(path)),
  };
}
