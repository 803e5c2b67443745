// Checks the rest of a plan along with its present step, so that people can approve all of it at once.
import { maskCommand } from "@/lib/engine/secrets";
import { bindingOf, keyedInputs, storeCovered } from "@/lib/operations/approvals";
import type { LoadedRun, LoadedStep } from "@/lib/operations/runs";
import type { Context } from "@/lib/platform/context";
import type { AgendaItem } from "@/lib/platform/db";
import {
  assessRehearsing,
  describeFence,
  type LaterStep,
  toStored,
  withStage,
} from "@/lib/policy/assessment";
import { adviseApprover, readSurroundings } from "./for-approver";
import { previewStep } from "./preview-step";
import { findRetry } from "./retries";
import type { RunRules } from "./rules";

/** Each is judged on the host as it is now. If an earlier step changes its effect, it needs a new approval then. */
export async function checkLaterSteps(
  ctx: Context,
  run: LoadedRun,
  step: LoadedStep,
  rules: RunRules,
): Promise<LaterStep[] | undefined> {
  const { agenda } = step;
  if (!agenda?.isPlan || agenda.rest.length === 0) return undefined;
  const checked: LaterStep[] = [];
  for (const item of agenda.rest) checked.push(await checkAhead(ctx, run, step, rules, item));
  return checked;
}

function checkAhead(
  ctx: Context,
  run: LoadedRun,
  step: LoadedStep,
  rules: RunRules,
  item: AgendaItem,
): Promise<LaterStep> {
  const { host } = run;
  const { command } = item;
  const { secrets } = maskCommand(command);
  return withStage(async (stage) => {
    const read = await assessRehearsing(ctx, host, rules, command, { stage, isFirstCheck: false });
    const checking = { run, step, stage, rules, command, secrets, assessment: read };
    const { assessment, previews } = await previewStep(ctx, {
      ...checking,
      isForPerson: true,
      isAhead: true,
    });
    const wouldRun = !(assessment.rehearsed && assessment.exact);
    return {
      ...item,
      assessment: {
        ...toStored(assessment, rules, secrets),
        ...previews,
        inputsDigest: keyedInputs(ctx.config.secret, assessment),
        ...(await adviseApprover(ctx, host, step, assessment)),
        retry: await findRetry(ctx, run, rules, { ...step, command }, read),
        fence: wouldRun ? await describeFence(ctx, host, assessment) : undefined,
        surroundings: await readSurroundings(ctx, host, assessment),
      },
      binding: bindingOf(ctx.config.secret, command, host),
      affectedDigest: await storeCovered(ctx.db, assessment.affected),
    };
  });
}
