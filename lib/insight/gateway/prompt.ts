import { z } from "zod";

/** Only what the gateway reads. Ollama judges the rest. */
export const bodyShape = z.looseObject({
  model: z.string().min(1).max(500),
  messages: z.array(z.looseObject({ role: z.string() })).nullish(),
  options: z.looseObject({}).nullish(),
});

export type Body = z.output<typeof bodyShape>;

/** A request in Ollama's own form. */
export interface Prompt {
  path: "/api/chat" | "/api/generate";
  body: Body;
}

/** The text of a message's content, which is a string or a list of parts. */
export function textOf(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  return content
    .flatMap((part: { text?: unknown } | null) => textOf(part?.text) || [])
    .join("\n\n");
}
