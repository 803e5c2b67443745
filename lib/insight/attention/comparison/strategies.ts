// The ways in which rules can be put before the planner.
import {
  type Brief,
  buildPrompt,
  type Choices,
  type Prompt,
  wholeFilePrompt,
} from "@/lib/agents/planner";
import type { ChatModel } from "@/lib/platform/models";

export const STRATEGIES = ["belay", "packed", "whole"] as const;
export type Strategy = (typeof STRATEGIES)[number];

const FREE_HAND: Choices = { actions: [], mayWriteCommand: true, mayFinish: true };

export function promptBy(
  strategy: Strategy,
  model: ChatModel,
  full: Brief,
): { prompt: Prompt; choices: Choices } {
  const brief = strategy === "belay" ? full : { ...full, ...FREE_HAND };
  const prompt = (strategy === "whole" ? wholeFilePrompt : buildPrompt)(model, brief);
  return { prompt, choices: brief };
}
