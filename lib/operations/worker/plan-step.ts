import { choosePlanner, type Next } from "@/lib/agents/planner";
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
  findCheck,
  readTranscript,
  recordSignals,
  recover,
  requireSameContext,
  SIGNALS_TO_RECOVER,
  type Transcript,
} from "@/lib/operations/transcript";
import type { Context } from "@/lib/platform/context";
import { recordEvent, type Tx } from "@/lib/platform/db";
import { openModel } from "@/lib/team/settings";
import { metered, PLANNER } from "@/lib/team/spend";
import { continueAgenda, goesOn, startAgenda } from "./agenda";
import { openJournal } from "./journal";
import { loadRunRules, type RunRules } from "./rules";

const MAX_STEPS = 8;
/** For a planner that proposes several commands at once. */
const MAX_STEPS_IN_BATCHES = 50;

/** Takes one step towards the run's next command, or ends the run. */
export async function planStep(ctx: Context, run: LoadedRun, stopping: AbortSignal): Promise<void> {
  const transcript = await readTranscript(ctx.db, run);
  if (goesOn(run, transcript)) {
    return ctx.transact(async (tx) => {
      await requireSameContext(tx, run.id, transcript);
      await continueAgenda(tx, ctx.config, run);
    });
  }
  const most = run.steps.some(({ agenda }) => agenda) ? MAX_STEPS_IN_BATCHES : MAX_STEPS;
  if (run.steps.length >= most) {
    const why = `The planner reached the limit of ${most} commands.`;
    return ctx.transact((tx) => endWith(tx, run, why));
  }
  const known = [...transcript.earlierSignals, ...transcript.signals].map(({ message }) => message);
  const noticed = examineHistory(transcript).filter(({ message }) => !known.includes(message));
  if (noticed.length > 0)
    return ctx.transact((tx) => recordSignals(tx, { runId: run.id }, noticed));
  if (transcript.signals.length >= SIGNALS_TO_RECOVER)
    return ctx.transact((tx) => recover(tx, run, transcript));

  await watchingCancel(ctx, run.id, async (cancelled) => {
    const signal = AbortSignal.any([cancelled, stopping]);
    const rules = await loadRunRules(ctx, run);
    const model = await openModel(ctx, signal);
    const planner = await choosePlanner(ctx, model);
    const next = await planner.next(ctx, {
      task: transcript.goal,
      host: run.host,
      rules,
      history: transcript.turns,
      data: transcript.data,
      isFresh: transcript.refreshes > 0,
      isFollowUp: run.followsId !== null,
      model: metered(ctx, { ...PLANNER, runId: run.id }, model),
      journal: openJournal(ctx, run, transcript),
      signal,
    });
    await follow(ctx, run, transcript, rules, next);
  });
}

async function follow(
  ctx: Context,
  run: LoadedRun,
  transcript: Transcript,
  rules: RunRules,
  next: Next,
): Promise<void> {
  const runId = run.id;
  const commit = (work: (tx: Tx) => Promise<void>): Promise<void> =>
    ctx.transact(async (tx) => {
      await requireSameContext(tx, runId, transcript);
      await work(tx);
    });

  switch (next.kind) {
    case "again":
      return;
    case "stop":
      return commit((tx) => endWith(tx, run, next.why));
    case "stuck":
      return commit(async (tx) => {
        await recordSignals(tx, { runId }, [describeRepeat(next.on)]);
        await recover(tx, run, transcript);
      });
    case "finish":
      return commit(async (tx) => {
        const data = { report: maskText(next.report) };
        await recordEvent(tx, { type: "plan.reported", data, runId, by: "model" });
        await endWith(tx, run);
      });
    default: {
      const commands =
        next.kind === "batch" ? next.items.map(({ command }) => command) : [next.command];
      const { masked, secrets } = maskCommand(commands.join("\n"));
      const check = await findCheck(ctx, run.host, rules, transcript, masked);
      const position = run.steps.length + 1;
      const mask = (text: string): string => maskText(text, secrets).replaceAll("\0", "");
      const reason = mask(next.reason);
      return commit(async (tx) => {
        if (check) {
          const { command, ...data } = check;
          await recordEvent(tx, { type: "context.checked", data, runId });
          const own = { command, position, reason: null, citedRules: [], by: "system" as const };
          await proposeStep(tx, ctx.config, run, own);
        } else if (next.kind === "batch") {
          const items = next.items.map((it) => ({
            ...it,
            expects: it.expects && mask(it.expects),
          }));
          await startAgenda(tx, ctx.config, run, { ...next, items, reason });
        } else {
          await proposeStep(tx, ctx.config, run, { ...next, reason, position, by: "model" });
        }
      });
    }
  }
}

function endWith(tx: Tx, run: LoadedRun, why?: string): Promise<void> {
  return endRun(tx, run.id, describeEnding(run, why));
}
