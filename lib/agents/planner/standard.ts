// The planner that takes one command at a time. The model may choose a ready action, write a command or finish.
import { isBelayError } from "@/lib/base";
import { maskCommand } from "@/lib/engine/secrets";
import { chooseRules, type TaskRules } from "@/lib/policy/rulebook";
import { writeBrief } from "./brief";
import { plan } from "./plan";
import type { Next, Planner, PlanRequest } from "./planner";
import { buildPrompt, measureFill, type Prompt } from "./prompt";
import { needsReading, readOutput } from "./read-output";
import { findRepeat } from "./repeats";
import type { Brief } from "./types";

export const NOTHING_NEW: Next = { kind: "stop", why: "The planner had nothing new." };

export const standardPlanner: Planner = {
  brief: writeBrief,

  async next(ctx, request) {
    const { task, rules, history, model, journal, signal } = request;
    const unread = history.find(needsReading);
    if (unread) {
      await journal.outputRead(unread, await readOutput(model, task, unread, signal));
      return { kind: "again" };
    }
    const chosen = await chooseRules(ctx, rules, task);
    return askModel(request, await writeBrief(ctx, request, chosen), chosen);
  },
};

/** Builds the prompt, and records what it holds or that nothing could be sent. */
export async function promptOnRecord(
  { model, journal }: PlanRequest,
  brief: Brief,
  chosen: TaskRules,
): Promise<Prompt> {
  let prompt: Prompt;
  try {
    prompt = buildPrompt(model, brief);
  } catch (error) {
    if (isBelayError(error, "invalid")) await journal.promptRefused(model, brief);
    throw error;
  }
  await journal.promptBuilt(prompt, measureFill(model, brief, prompt), chosen);
  return prompt;
}

/** Puts a brief to the model. A command that repeats an earlier one is never passed on. */
export async function askModel(
  request: PlanRequest,
  brief: Brief,
  chosen: TaskRules,
): Promise<Next> {
  const { history, model, journal, signal } = request;
  const prompt = await promptOnRecord(request, brief, chosen);
  const next = await plan({
    model: journal.recording(model),
    prompt,
    choices: brief,
    signal,
    onRefused: (problem) => journal.answerRefused(problem),
  });
  if (next.kind === "finish") return next;

  const earlier = findRepeat(maskCommand(next.command).masked, history);
  if (!earlier) return next;
  // Models that are done often repeat their last change instead of finishing.
  const isDone = earlier.succeeded && earlier.outcome === "changed";
  return isDone ? NOTHING_NEW : { kind: "stuck", on: earlier };
}
