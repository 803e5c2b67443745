import type { Fill } from "@/lib/platform/db";
import type { ChatModel } from "@/lib/platform/models";
import type { Prompt } from "./prompt";
import type { Brief } from "./types";
import { describeData, describeHistory, describeQuestion } from "./wording";

/** What a prompt's tokens are spent on. The rules, some of which are repeated late, are the rest. */
export function measureFill(model: ChatModel, brief: Brief, prompt: Prompt): Fill {
  const { messages, outputLeftOut } = prompt;
  const task = model.countTokens([...brief.hostFacts, describeQuestion(brief)].join("\n"));
  const data = model.countTokens(describeData(brief, !outputLeftOut));
  const history = model.countTokens(describeHistory(brief, !outputLeftOut));
  const rules = Math.max(0, model.countPrompt(messages) - task - data - history);
  return { window: model.window, rules, task, data, history };
}
