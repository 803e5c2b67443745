import { type Assessment, digestSurroundings } from "@/lib/engine/guard";
import { maskCommand, maskText } from "@/lib/engine/secrets";
import {
  bindingOf,
  findGrant,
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
import { offerUndo } from "@/lib/operations/undo";
import type { Context } from "@/lib/platform/context";
import type { Host } from "@/lib/platform/db";
import { findHeldOpen, machineOf, type Rehearsal } from "@/lib/platform/machines";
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
  const situationWith = ({ verdict, readOnly }: Assessment): Situation => {
    const { isFallback } = rules;
    return { ...situationOf(run, step, { verdict, readOnly, retry }), isFallback, doubt };
  };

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

  // Record it, with what that person needs to know.
  const isAsking = decision.status === "awaiting";
  if (isAsking) Object.assign(stored, await adviseApprover(ctx, host, step, assessment));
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

/** What an approval is bound to besides the files and the previews. */
function readSurroundings(
  { config }: Context,
  host: Host,
  assessment: Assessment,
): Promise<string | undefined> {
  const { facts } = machineOf(host, config);
  const place = { cwd: host.cwd, facts, kubeContext: host.kubeContext ?? undefined };
  return digestSurroundings(assessment, place);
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
