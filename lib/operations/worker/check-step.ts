import type { Assessment } from "@/lib/engine/guard";
import { maskCommand } from "@/lib/engine/secrets";
import {
  bindingOf,
  findGrant,
  keyedInputs,
  recordUse,
  storeCovered,
  whyOutdated,
} from "@/lib/operations/approvals";
import {
  applyDecision,
  decide,
  fillInRequest,
  involvesPerson,
  type Situation,
  situationOf,
} from "@/lib/operations/decision";
import type { LoadedRun, LoadedStep } from "@/lib/operations/runs";
import { weighCommand } from "@/lib/operations/transcript";
import type { Context } from "@/lib/platform/context";
import type { Rehearsal } from "@/lib/platform/machines";
import {
  assessRehearsing,
  describeFence,
  originalCommand,
  readAssessment,
  type Stage,
  type StoredAssessment,
  toStored,
} from "@/lib/policy/assessment";
import type { Substitute } from "@/lib/policy/previews";
import { abandonPlan } from "./abandon-plan";
import { adviseApprover, readSurroundings } from "./for-approver";
import { checkLaterSteps } from "./later-steps";
import { previewStep } from "./preview-step";
import { findRetry } from "./retries";
import { loadRunRules, type RunRules } from "./rules";

/** What a step that may run was cleared with. */
export interface Clearance {
  command: string;
  rules: RunRules;
  assessment: Assessment;
  isFenced: boolean;
  /** Set if it showed all that the command does. Its changes are then made, and nothing is run. */
  rehearsal?: Rehearsal;
  /** Set if a preview made something, such as a saved plan, that is run in its place. */
  substitute?: Substitute;
}

/**
 * Puts a step to the guard, and moves it to denied, awaiting or ready. That happens when it is proposed,
 * to fill in a slow preview, and just before it runs. Returns null unless it is ready.
 */
export async function checkStep(
  ctx: Context,
  run: LoadedRun,
  step: LoadedStep,
  stage: Stage,
): Promise<Clearance | null> {
  const { host } = run;
  const rules = await loadRunRules(ctx, run);
  const startedAt = Date.now();
  const command = originalCommand(ctx.config, step);
  const { secrets } = maskCommand(command);

  // What would it do, and do the rules allow that?
  const isFirstCheck = step.status === "proposed";
  const read = await assessRehearsing(ctx, host, rules, command, { stage, isFirstCheck });
  const retry = step.assessmentDigest
    ? (await readAssessment(ctx.db, step.assessmentDigest)).retry
    : await findRetry(ctx, run, rules, step, read);
  const { signals, doubt } = await weighCommand(ctx, run, step, { assessment: read, retry, rules });
  // A plan is put to people at its first change. After that, its rest matters only if they are asked again.
  const isOpen = !step.approval && !read.readOnly && read.verdict !== "deny";
  let laterSteps = isOpen ? await checkLaterSteps(ctx, run, step, rules) : undefined;
  const situationWith = ({ verdict, readOnly }: Assessment): Situation => ({
    ...situationOf(run, step, { verdict, readOnly, retry }),
    isFallback: rules.isFallback,
    doubt,
    later: laterSteps?.map(({ assessment }) => assessment),
  });

  // What does the real system say?
  const isForPerson = involvesPerson(situationWith(read));
  const shown = step.approval && (await readAssessment(ctx.db, step.approval.assessmentDigest));
  const { assessment, previews, substitute } = await previewStep(ctx, {
    ...{ run, step, stage, rules, command, secrets, isForPerson },
    assessment: read,
    earlier: shown ?? undefined,
  });
  const rehearsal = assessment.rehearsed && assessment.exact ? stage.rehearsal : undefined;
  const wouldRun = assessment.verdict !== "deny" && !rehearsal;
  const fence = wouldRun ? await describeFence(ctx, host, assessment) : undefined;
  const stored: StoredAssessment = {
    ...toStored(assessment, rules, secrets),
    ...{ ...previews, retry, fence },
    inputsDigest: keyedInputs(ctx.config.secret, assessment),
  };

  // Must a person be asked, or asked again?
  const situation = situationWith(assessment);
  if (involvesPerson(situation))
    stored.surroundings = await readSurroundings(ctx, host, assessment);
  const { affected } = assessment;
  const binding = bindingOf(ctx.config.secret, command, host);
  const subject = { binding, ruleVersion: rules.version, stored, affected };
  if (step.approval) situation.outdated = await whyOutdated(ctx.db, step.approval, subject);
  const grant = await findGrant(ctx.db, run, step, subject);
  const decision = decide({ ...situation, isGranted: grant !== undefined });

  // Could the rest of its plan follow?
  const isAsking = decision.status === "awaiting";
  if (isAsking) laterSteps ??= await checkLaterSteps(ctx, run, step, rules);
  const denied = laterSteps?.find((it) => it.assessment.verdict === "deny");
  if (denied && decision.status !== "denied") {
    await abandonPlan(ctx, run, step, denied, rules.version);
    return null;
  }

  // Record it, with what that person needs to know.
  if (isAsking)
    Object.assign(stored, await adviseApprover(ctx, host, step, assessment), { laterSteps });
  const affectedDigest = isAsking ? await storeCovered(ctx.db, affected) : undefined;
  const durationMs = Date.now() - startedAt;
  const check = { ...subject, affectedDigest, signals, durationMs, forTiers: assessment };
  await ctx.transact(async (tx) => {
    if (shown?.isPreviewing) return fillInRequest(tx, step, check);
    await applyDecision(tx, step, check, decision);
    if (grant && !isFirstCheck && decision.status === "ready") await recordUse(tx, grant, step);
  });
  if (decision.status !== "ready") return null;
  const clearance = { command, rules, assessment, isFenced: fence?.isOn === true, rehearsal };
  return substitute?.needsApproval && !step.approval ? clearance : { ...clearance, substitute };
}
