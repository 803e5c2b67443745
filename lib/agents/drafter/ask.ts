import { z } from "zod";
import { BelayError } from "@/lib/base";
import { type ChatMessage, type ChatModel, readReply } from "@/lib/platform/models";

const ANSWER_TOKENS = 200;
const THINKING_TOKENS = 2048;

/** One question, with an answer that is held to the schema. */
export async function ask<Answer>(
  model: ChatModel,
  messages: ChatMessage[],
  schema: z.ZodType<Answer>,
): Promise<Answer> {
  const room = Math.max(ANSWER_TOKENS, model.window - model.countPrompt(messages));
  const maxTokens = Math.min(room, ANSWER_TOKENS + (model.thinks ? THINKING_TOKENS : 0));
  const reply = await model.chat({ messages, schema: z.toJSONSchema(schema), maxTokens });
  const reading = readReply(reply, schema);
  if ("answer" in reading) return reading.answer;
  const message = `${model.name} gave an answer that cannot be used. Write this one yourself.`;
  throw new BelayError("unavailable", message);
}
