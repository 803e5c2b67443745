import { z } from "zod";
import { BelayError } from "@/lib/base";
import type { ChatMessage, ChatModel } from "@/lib/platform/models";
import { answerSchema, readAnswer, type Reading } from "./answer";
import type { Prompt } from "./prompt";
import type { Choices, Plan } from "./types";
import { describeRepair } from "./wording";

interface PlanRequest {
  model: ChatModel;
  prompt: Prompt;
  choices: Choices;
  signal: AbortSignal;
  onRefused(problem: string): Promise<void>;
}

/** Asks for the next step, and once more if the answer cannot be used. */
export async function plan(request: PlanRequest): Promise<Plan> {
  const { model, prompt, choices, signal } = request;
  const sent = prompt.layout.sections.filter(({ offset }) => offset !== null).map(({ id }) => id);
  const schema = answerSchema(choices, sent);

  async function ask(messages: ChatMessage[]): Promise<Reading> {
    const maxTokens = Math.min(prompt.answerTokens, model.window - model.countPrompt(messages));
    const reply = await model.chat({ messages, schema: z.toJSONSchema(schema), maxTokens, signal });
    const reading = readAnswer(reply, schema, choices.actions);
    if ("problem" in reading) await request.onRefused(reading.problem);
    return reading;
  }

  const first = await ask(prompt.messages);
  if ("plan" in first) return first.plan;
  // The broken answer is not shown again, as a model tends to copy it.
  const second = await ask(
    prompt.messages.map(({ role, content }) => ({
      role,
      content: role === "user" ? `${content}\n\n${describeRepair(first.problem)}` : content,
    })),
  );
  if ("plan" in second) return second.plan;
  throw new BelayError(
    "unavailable",
    `${model.name} twice gave an answer that cannot be used. ${second.problem} ` +
      "Reword the task, type the command yourself, or use a stronger model.",
  );
}
