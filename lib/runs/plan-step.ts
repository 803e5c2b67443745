import { plan } from "@/lib/agents/planner/plan";
import { buildPrompt } from "@/lib/agents/planner/prompt";
import { isRepeat } from "@/lib/agents/planner/repeats";
import type { Context } from "@/lib/context";
import { recordEvent } from "@/lib/db/events";
import { chooseRules } from "@/lib/rulebook/loading/choose";
import { maskCommand, maskText } from "@/lib/secrets/mask";
import { openModel } from "@/lib/settings/open-model";
import { situationOf, writeBrief } from "./brief";
import { watchingCancel } from "./cancel";
import type { LoadedRun } from "./load";
import { describeEnding } from "./outcome";
import { proposeStep } from "./propose";
import { recordPrompt } from "./record-prompt";
import { recordedModel } from "./recorded-model";
import { loadRunRules } from "./rules";
import { endRun } from "./transitions";

const MAX_STEPS = 8;

/** Has the planner propose the run's next command, or ends the run. */
export async function planStep(ctx: Context, run: LoadedRun, stopping: AbortSignal): Promise<void> {
  if (run.steps.length >= MAX_STEPS) {
    return endWith(ctx, run, `The planner reached the limit of ${MAX_STEPS} commands.`);
  }
  await watchingCancel(ctx, run.id, (cancelled) =>
    askPlanner(ctx, run, AbortSignal.any([cancelled, stopping])),
  );
}

async function askPlanner(ctx: Context, run: LoadedRun, signal: AbortSignal): Promise<void> {
  const runId = run.id;
  const rules = await loadRunRules(ctx, run);
  const model = await openModel(ctx, signal);

  const startedAt = Date.now();
  const chosen = await chooseRules(ctx, rules, run.title);
  const brief = await writeBrief(ctx, await situationOf(ctx.db, run), rules, chosen);
  if (brief.refusal) return endWith(ctx, run, brief.refusal);
  const prompt = buildPrompt(model, brief);
  await recordPrompt(ctx, run, prompt, chosen, Date.now() - startedAt);

  const next = await plan({
    model: recordedModel(ctx, runId, model),
    prompt,
    choices: brief,
    signal,
    onRefused: (problem) =>
      ctx.transact((tx) => recordEvent(tx, { type: "plan.refused", data: { problem }, runId })),
  });

  if (next.kind === "finish") {
    const data = { report: maskText(next.report) };
    return ctx.transact(async (tx) => {
      await recordEvent(tx, { type: "plan.reported", data, runId, by: "model" });
      await endRun(tx, runId, describeEnding(run));
    });
  }
  const { masked, secrets } = maskCommand(next.command);
  if (isRepeat(masked, brief.history)) return endWith(ctx, run, "The planner had nothing new.");
  await ctx.transact((tx) =>
    proposeStep(tx, ctx.config, run, {
      ...next,
      reason: maskText(next.reason, secrets).replaceAll("\0", ""),
      position: run.steps.length + 1,
      by: "model",
    }),
  );
}

function endWith(ctx: Context, run: LoadedRun, why: string): Promise<void> {
  return ctx.transact((tx) => endRun(tx, run.id, describeEnding(run, why)));
}
