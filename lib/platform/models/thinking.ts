// How a model that can think is called, and how its replies are counted.
import type { ChatResponse, Options } from "ollama";
import type { ChatReply } from "./messages";

/** Qwen's model cards warn that always taking the likeliest token can repeat without end. */
const QWEN3 = {
  thinking: { temperature: 0.6, top_p: 0.95, top_k: 20, min_p: 0 },
  direct: { temperature: 0.7, top_p: 0.8, top_k: 20, min_p: 0 },
};

/** Any other model thinks with the settings that it was published with, which Ollama holds. */
export function samplingFor(architecture: string, thinks: boolean): Partial<Options> {
  if (architecture.startsWith("qwen3")) return thinks ? QWEN3.thinking : QWEN3.direct;
  return thinks ? {} : { temperature: 0 };
}

/**
 * Whether a model that was told not to think began to. Ollama lists such a model like one that
 * obeys, and often passes its thoughts on as the answer.
 */
export function beganThinking(prompt: string, { message }: Partial<ChatResponse>): boolean {
  return (
    Boolean(message?.thinking) ||
    /<think>\s*$/.test(prompt) ||
    /^\s*<think>(?!\s*<\/think>)/.test(message?.content ?? "")
  );
}

/** How many streamed parts held each. A part is at least one token. */
export interface Parts {
  thinking: number;
  content: number;
}

/**
 * To apply a schema after thinking, Ollama starts again with the thoughts in the prompt, and reports
 * only that second pass. This counts them as written, and drops the times, which leave them out.
 */
export function withThoughtsCounted(reply: ChatReply, parts: Parts, sent: number): ChatReply {
  const { promptTokens: read, completionTokens: written } = reply;
  if (read === null || written === null || parts.thinking === 0 || parts.content === 0)
    return reply;
  if (read <= sent && written >= parts.thinking + parts.content) return reply;
  const promptTokens = Math.min(sent, read - parts.thinking);
  const completionTokens = read + written - promptTokens;
  return { ...reply, promptTokens, completionTokens, readMs: undefined, writeMs: undefined };
}

/** A reply that held no answer, and the one that was asked for in its place, as one. */
export function joinReplies(spent: ChatReply, answer: ChatReply): ChatReply {
  const total = (field: "promptTokens" | "completionTokens"): number | null =>
    answer[field] === null ? null : answer[field] + (spent[field] ?? 0);
  return {
    ...answer,
    thinking: spent.thinking + answer.thinking,
    promptTokens: total("promptTokens"),
    completionTokens: total("completionTokens"),
    readMs: undefined,
    writeMs: undefined,
  };
}
