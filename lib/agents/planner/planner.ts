// The contract between the worker and whatever plans a task.
import type { Context } from "@/lib/platform/context";
import type { Fill } from "@/lib/platform/db";
import type { ChatModel, Reading } from "@/lib/platform/models";
import type { TaskRules, VersionedRules } from "@/lib/policy/rulebook";
import type { Prompt } from "./prompt";
import type { Batch, Brief, Plan, Situation, Turn, Voice } from "./types";

/** A planner keeps nothing between calls and runs nothing. The guard checks all that it proposes. */
export interface Planner {
  /** Left out where the model is asked for one command. */
  voice?: Voice;
  /** Says what the run should do next. Throws when the model gives no usable answer. */
  next(ctx: Context, request: PlanRequest): Promise<Next>;
  /** What `next` would tell the model. Experiments build their prompts from it. */
  brief(ctx: Context, situation: Situation, chosen: TaskRules): Promise<Brief>;
}

export interface PlanRequest extends Situation {
  rules: VersionedRules;
  history: Turn[];
  model: ChatModel;
  journal: Journal;
  signal: AbortSignal;
}

export type Next =
  | Plan
  | Batch
  /** End the run without a report from the model. */
  | { kind: "stop"; why: string }
  /** The model is stuck: it asked for this earlier command again. */
  | { kind: "stuck"; on: Turn }
  /** The planner added to the history through the journal. Read it again, and ask again. */
  | { kind: "again" };

/** Where a planner records its work, for the run's trace. */
export interface Journal {
  /** The same model, with each prompt and reply stored. */
  recording(model: ChatModel): ChatModel;
  /** Picked lines replace the turn's output in later histories. After a problem, the output stays. */
  outputRead(turn: Turn, lines: Reading<string>): Promise<void>;
  promptBuilt(prompt: Prompt, fill: Fill, chosen: TaskRules): Promise<void>;
  /** Not even the critical rules fit the model's window, so nothing was sent. */
  promptRefused(model: ChatModel, brief: Brief): Promise<void>;
  answerRefused(problem: string): Promise<void>;
}
