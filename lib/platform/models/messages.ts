// What is said to a model and what it answers. Both are stored, so only add to them.
import { z } from "zod";
import { storedFigure } from "@/lib/platform/db";

export const messagesSchema = z.array(
  z.object({ role: z.enum(["system", "user", "assistant"]), content: z.string() }),
);

/** `logprob` is the natural log of its probability, before the schema narrowed the choice. */
const tokenOdds = z.object({ token: z.string(), logprob: storedFigure });

/** A token of an answer, and the likeliest that could have stood in its place. */
const scoredToken = tokenOdds.extend({ rivals: z.array(tokenOdds) });

export const chatReplySchema = z.object({
  content: z.string(),
  /** For people to read. Never used as fact. */
  thinking: z.string(),
  /**
   * `length`: cut at `maxTokens` or by a full window. `loop`: stopped while repeating itself.
   * `refused`: a hosted model declined, or could not keep to the schema.
   */
  ending: z.enum(["complete", "length", "loop", "refused"]),
  /** Where they were asked for and the server gives them. Never from a model that thinks. */
  tokens: z.array(scoredToken).optional(),
  /** As the server counted them; null when it did not say. */
  promptTokens: z.number().nullable(),
  completionTokens: z.number().nullable(),
  /** The time that Ollama took over each. */
  readMs: z.number().optional(),
  writeMs: z.number().optional(),
});

export type ChatMessage = z.output<typeof messagesSchema>[number];
export type ScoredToken = z.output<typeof scoredToken>;
export type ChatReply = z.output<typeof chatReplySchema>;

/** The usual prompt: standing instructions, and one question. */
export function systemAndUser(system: string, user: string): ChatMessage[] {
  return [
    { role: "system", content: system },
    { role: "user", content: user },
  ];
}
