// How closely a step is previewed at one check, and the previews themselves.
import { type Assessment, type CheckRequest, hangsOnPreview } from "@/lib/engine/guard";
import type { Constraint } from "@/lib/engine/rules";
import { bindingOf, holdsGrant } from "@/lib/operations/approvals";
import type { LoadedRun, LoadedStep } from "@/lib/operations/runs";
import type { Context } from "@/lib/platform/context";
import {
  assess,
  settingOn,
  type Stage,
  type StoredAssessment,
  wallsFor,
} from "@/lib/policy/assessment";
import { askPreviews, hasSlowPreview, heldFileOf, type Previewed } from "@/lib/policy/previews";
import type { RunRules } from "./rules";

/** A preview can show that a command reaches what these name, as when a delete cascades. */
const NAME_THINGS: Constraint["kind"][] = ["protect_named", "deny_effect", "ask_effect"];

export interface Checking {
  run: LoadedRun;
  step: LoadedStep;
  stage: Stage;
  rules: RunRules;
  command: string;
  secrets: string[];
  /** Before any preview. */
  assessment: Assessment;
  isForPerson: boolean;
  /** The command is a later one of the plan that `step` begins, so nothing can be held for it yet. */
  isAhead?: true;
  /** What a person was last shown. */
  earlier?: StoredAssessment;
}

export async function previewStep(ctx: Context, checking: Checking): Promise<Previewed> {
  const { run, step, stage, rules, command, secrets, assessment, earlier } = checking;
  const { host } = run;
  const { rehearsal } = stage;
  const observation = assessment.rehearsed && rehearsal?.observation;
  const check = (other: string): Promise<Assessment> => assess(ctx, host, rules, other);
  let found: Promise<CheckRequest> | undefined;
  const setting = (): Promise<CheckRequest> => (found ??= settingOn(ctx, host, rules, command));
  const executor = {
    command,
    heldFile: checking.isAhead ? undefined : await heldFileOf(ctx.config.dataDir, step.id),
    sign: (text: string) => bindingOf(ctx.config.secret, text, host),
    wallsFor: (other: Assessment) => wallsFor(ctx, host, rules, other),
  };
  return askPreviews(
    { config: ctx.config, host, assessment, rehearsal, check, setting, executor },
    {
      secrets,
      earlier,
      depth: await chooseDepth(ctx, checking),
      checkAgain: (foreseen) => assess(ctx, host, rules, command, { observation, foreseen }),
    },
  );
}

async function chooseDepth(
  { db }: Context,
  { run, step, rules, assessment, isForPerson, isAhead }: Checking,
): Promise<"verdict" | "later" | "all"> {
  if (isAhead) return assessment.verdict === "deny" ? "verdict" : "all";
  const isSlow = assessment.verdict !== "deny" && hasSlowPreview(assessment);
  if (!isForPerson) {
    const mayBeStopped = rules.constraints.some(({ kind }) => NAME_THINGS.includes(kind));
    const mayTell = isSlow || (assessment.verdict !== "deny" && assessment.previewable);
    return mayTell && mayBeStopped && step.status === "ready" ? "all" : "verdict";
  }
  // A card goes ahead of its preview only if no answer could let the command run unasked.
  const mayRunUnasked = async (): Promise<boolean> =>
    hangsOnPreview(assessment) || holdsGrant(db, run);
  return isSlow && step.status === "proposed" && !step.approval && !(await mayRunUnasked())
    ? "later"
    : "all";
}
