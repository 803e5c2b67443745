import { z } from "zod";
import { BelayError } from "@/lib/base";
import type {
  ChatMessage,
  ChatModel,
  ChatReply,
  ChatRequest,
  Reading,
} from "@/lib/platform/models";
import { answerSchema, readAnswer } from "./answer";
import type { Prompt } from "./prompt";
import type { Choices, Plan } from "./types";
import { describeRepair } from "./wording";

const UNUSABLE = Symbol("The model answered, but to no use");

export interface Asking {
  model: ChatModel;
  prompt: Prompt;
  signal: AbortSignal;
  onRefused(problem: string): Promise<void>;
}

/** Asks for the next command. */
export function plan({ choices, ...asking }: Asking & { choices: Choices }): Promise<Plan> {
  const schema = answerSchema(choices, sectionsSent(asking.prompt));
  return askTwice(asking, z.toJSONSchema(schema), (reply) => {
    const reading = readAnswer(reply, schema, choices.actions);
    return "plan" in reading ? { answer: reading.plan } : reading;
  });
}

/** Asks once more if the first answer cannot be used. */
export async function askTwice<Answer>(
  { model, prompt, signal, onRefused }: Asking,
  schema: ChatRequest["schema"],
  read: (reply: ChatReply) => Reading<Answer> | Promise<Reading<Answer>>,
): Promise<Answer> {
  async function ask(messages: ChatMessage[]): Promise<Reading<Answer>> {
    const maxTokens = Math.min(prompt.answerTokens, model.window - model.countPrompt(messages));
    const reading = await read(await model.chat({ messages, schema, maxTokens, signal }));
    if ("problem" in reading) await onRefused(reading.problem);
    return reading;
  }

  const first = await ask(prompt.messages);
  if ("answer" in first) return first.answer;
  // The broken answer is not shown again, as a model tends to copy it.
  const second = await ask(
    prompt.messages.map(({ role, content }) => ({
      role,
      content: role === "user" ? `${content}\n\n${describeRepair(first.problem)}` : content,
    })),
  );
  if ("answer" in second) return second.answer;
  throw new BelayError(
    "unavailable",
    `${model.name} twice gave an answer that cannot be used. ${second.problem} ` +
      "Reword the task, type the command yourself, or use a stronger model.",
    { cause: UNUSABLE },
  );
}

/** As opposed to a model that could not be asked. */
export function isUnusableAnswer(error: Error): boolean {
  return error.cause === UNUSABLE;
}

/** The ids that an answer may cite. */
export function sectionsSent({ layout }: Prompt): string[] {
  return layout.sections.filter(({ offset }) => offset !== null).map(({ id }) => id);
}
