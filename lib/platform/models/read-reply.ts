import type { z } from "zod";
import { tryJson } from "@/lib/base";
import type { ChatReply } from "./messages";

const ENDINGS: Record<Exclude<ChatReply["ending"], "complete">, string> = {
  length: "It was cut off at the length limit.",
  loop: "It went round in a loop.",
  refused: "The model declined to give one.",
};

export type Reading<Answer> = { answer: Answer } | { problem: string };

/** Servers do not always hold a model to the schema, so every answer is checked again. */
export function readReply<Answer>(reply: ChatReply, schema: z.ZodType<Answer>): Reading<Answer> {
  if (reply.ending !== "complete") return { problem: ENDINGS[reply.ending] };
  const json = tryJson(reply.content);
  if (json === undefined) return { problem: "It is not valid JSON." };
  const parsed = schema.safeParse(json);
  if (parsed.success) return { answer: parsed.data };
  const { path = [], message = "" } = parsed.error.issues[0] ?? {};
  const part = path[0] === undefined ? "shape" : `"${String(path[0])}"`;
  return { problem: `Its ${part} is wrong: ${message}.` };
}
