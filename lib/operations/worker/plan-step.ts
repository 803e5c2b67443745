import { isRepeat, measureFill, type Plan, plan } from "@/lib/agents/planner";
import { maskCommand, maskText } from "@/lib/engine/secrets";
import {
  describeEnding,
  endRun,
  type LoadedRun,
  proposeStep,
  watchingCancel,
} from "@/lib/operations/runs";
import {
  describeRepeat,
  examineHistory,
  extractOutput,
  findCheck,
  findCrowding,
  findUnread,
  readTranscript,
  recordSignals,
  recover,
  requireSameContext,
  SIGNALS_TO_RECOVER,
  type Transcript,
} from "@/lib/operations/transcript";
import type { Context } from "@/lib/platform/context";
import { recordEvent, type Signal, type Tx } from "@/lib/platform/db";
import { chooseRules } from "@/lib/policy/rulebook";
import { isPlannerWeak, openModel } from "@/lib/team/settings";
import { writeBrief } from "./brief";
import { buildOrRecordRefusal, recordPrompt } from "./record-prompt";
import { recordedModel } from "./recorded-model";
import { loadRunRules, type RunRules } from "./rules";

const MAX_STEPS = 8;

/** Takes one step towards the run's next command, or ends the run. */
export async function planStep(ctx: Context, run: LoadedRun, stopping: AbortSignal): Promise<void> {
  if (run.steps.length >= MAX_STEPS) {
    const why = `The planner reached the limit of ${MAX_STEPS} commands.`;
    return ctx.transact((tx) => endWith(tx, run, why));
  }
  const transcript = await readTranscript(ctx.db, run);
  const known = [...transcript.earlierSignals, ...transcript.signals].map(({ message }) => message);
  const noticed = examineHistory(transcript).filter(({ message }) => !known.includes(message));
  if (noticed.length > 0)
    return ctx.transact((tx) => recordSignals(tx, { runId: run.id }, noticed));
  if (transcript.signals.length >= SIGNALS_TO_RECOVER)
    return ctx.transact((tx) => recover(tx, run, transcript));

  await watchingCancel(ctx, run.id, (cancelled) =>
    askPlanner(ctx, run, transcript, AbortSignal.any([cancelled, stopping])),
  );
}

async function askPlanner(
  ctx: Context,
  run: LoadedRun,
  transcript: Transcript,
  signal: AbortSignal,
): Promise<void> {
  const { id: runId, host } = run;
  const { goal, turns, data, refreshes } = transcript;
  const rules = await loadRunRules(ctx, run);
  const model = await openModel(ctx, signal);
  // A weak model's window holds little more than the cut that it gets anyway.
  const unread = isPlannerWeak(ctx) ? undefined : findUnread(transcript);
  if (unread) return extractOutput(ctx, model, { runId, goal }, unread, signal);

  const startedAt = Date.now();
  const chosen = await chooseRules(ctx, rules, goal);
  const situation = { task: goal, host, history: turns, data, isFresh: refreshes > 0 };
  const brief = await writeBrief(ctx, situation, rules, chosen);
  const { refusal } = brief;
  if (refusal) return ctx.transact((tx) => endWith(tx, run, refusal));
  const prompt = await buildOrRecordRefusal(ctx, runId, model, brief);
  await recordPrompt(ctx, run, prompt, chosen, Date.now() - startedAt);

  const fill = measureFill(model, brief, prompt);
  const crowding = findCrowding(transcript, fill, prompt.outputLeftOut);
  const wasCrowded = transcript.signals.some(({ kind }) => kind === "crowded");
  await ctx.transact(async (tx) => {
    await recordEvent(tx, { type: "context.measured", data: fill, runId });
    if (crowding && !wasCrowded) await recordSignals(tx, { runId }, [crowding]);
  });

  const next = await plan({
    model: recordedModel(ctx, runId, model),
    prompt,
    choices: brief,
    signal,
    onRefused: (problem) =>
      ctx.transact(async (tx) => {
        const malformed: Signal = {
          kind: "malformed",
          message: `An answer was unusable. ${problem}`,
        };
        await recordEvent(tx, { type: "plan.refused", data: { problem }, runId });
        await recordSignals(tx, { runId }, [malformed]);
      }),
  });
  await followPlan(ctx, run, transcript, rules, next);
}

async function followPlan(
  ctx: Context,
  run: LoadedRun,
  transcript: Transcript,
  rules: RunRules,
  next: Plan,
): Promise<void> {
  const runId = run.id;
  const commit = (work: (tx: Tx) => Promise<void>): Promise<void> =>
    ctx.transact(async (tx) => {
      await requireSameContext(tx, runId, transcript);
      await work(tx);
    });

  if (next.kind === "finish") {
    const data = { report: maskText(next.report) };
    return commit(async (tx) => {
      await recordEvent(tx, { type: "plan.reported", data, runId, by: "model" });
      await endWith(tx, run);
    });
  }

  const { masked, secrets } = maskCommand(next.command);
  const earlier = transcript.turns.findLast(({ command }) => command === masked);
  if (earlier && isRepeat(masked, transcript.turns)) {
    // This is how a model that is done says so, and a weak one knows no other way.
    const isDone = earlier.succeeded && (earlier.outcome === "changed" || isPlannerWeak(ctx));
    if (isDone) return commit((tx) => endWith(tx, run, "The planner had nothing new."));
    return commit(async (tx) => {
      await recordSignals(tx, { runId }, [describeRepeat(earlier)]);
      await recover(tx, run, transcript);
    });
  }

  const position = run.steps.length + 1;
  const check = await findCheck(ctx, run.host, rules, transcript, masked);
  await commit(async (tx) => {
    if (check) {
      const { command, ...data } = check;
      await recordEvent(tx, { type: "context.checked", data, runId });
      const own = { command, position, reason: null, citedRules: [], by: "system" as const };
      return proposeStep(tx, ctx.config, run, own);
    }
    const reason = maskText(next.reason, secrets).replaceAll("\0", "");
    await proposeStep(tx, ctx.config, run, { ...next, reason, position, by: "model" });
  });
}

function endWith(tx: Tx, run: LoadedRun, why?: string): Promise<void> {
  return endRun(tx, run.id, describeEnding(run, why));
}
