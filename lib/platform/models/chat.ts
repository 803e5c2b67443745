import type { ChatRequest as OllamaRequest, Ollama } from "ollama";
import { messageOf, tryJson } from "@/lib/base";
import type { ChatMessage, ChatReply } from "./messages";
import { endsInLoop } from "./repetition";
import { joinReplies, type Parts, samplingFor, withThoughtsCounted } from "./thinking";
import type { ChatRequest } from "./types";

export interface Target {
  model: string;
  architecture: string;
  window: number;
  thinks: boolean;
  keepLoadedMinutes?: number | null;
}

/** Ollama stops a model that repeats one token by ending the stream without `done`. */
const STOPPED_REPEATING = /Did not receive done|token repeat limit/;

/** Ollama gives no more rivals than these. */
const WITH_ODDS = { logprobs: true, top_logprobs: 20 };

/** Without `truncate` and `shift` turned off, Ollama cuts a long prompt and answers 200. */
export function chatBody(
  { model, architecture, window, thinks, keepLoadedMinutes }: Target,
  messages: ChatMessage[],
  maxTokens: number,
): OllamaRequest & { truncate: false; shift: false } {
  return {
    model,
    messages,
    truncate: false,
    shift: false,
    // Left out, it would mean yes to any model that can think.
    think: thinks,
    ...keepAlive(keepLoadedMinutes),
    options: {
      ...samplingFor(architecture, thinks),
      num_ctx: window,
      num_predict: Math.min(maxTokens, window),
    },
  };
}

export function keepAlive(minutes: number | null | undefined): { keep_alive?: number } {
  if (minutes === undefined) return {};
  return { keep_alive: minutes === null ? -1 : minutes * 60 };
}

/** `sent` is the size of the prompt, as Belay counted it. */
export async function streamChat(
  ollama: Ollama,
  target: Target,
  request: ChatRequest,
  sent: number,
): Promise<ChatReply> {
  if (!target.thinks) return streamOnce(ollama, target, request, sent);
  // Once a model has thought, its odds only say that it agrees with its own thoughts.
  const unscored = { ...request, logprobs: false };
  const reply = await streamOnce(ollama, target, unscored, sent);
  if (reply.ending === "complete" && tryJson(reply.content) !== undefined) return reply;
  // Thinking can use up the limit, and a model that skips it is never held to the schema.
  // With thinking off, the schema holds from the first token.
  const answer = await streamOnce(ollama, { ...target, thinks: false }, unscored, sent);
  return joinReplies(reply, answer);
}

async function streamOnce(
  ollama: Ollama,
  target: Target,
  { messages, schema, maxTokens, logprobs, seed }: ChatRequest,
  sent: number,
): Promise<ChatReply> {
  const reply: ChatReply = {
    content: "",
    thinking: "",
    ending: "loop",
    promptTokens: null,
    completionTokens: null,
  };
  const body = { ...chatBody(target, messages, maxTokens), ...(logprobs && WITH_ODDS) };
  // A measurement needs the likeliest answer, or one drawn by the model's own odds.
  const { num_ctx, num_predict } = body.options ?? {};
  if (logprobs) body.options = { num_ctx, num_predict, temperature: 0 };
  if (seed !== undefined) body.options = { num_ctx, num_predict, seed, temperature: 1 };
  const parts: Parts = { thinking: 0, content: 0 };
  try {
    for await (const part of await ollama.chat({ ...body, format: schema, stream: true })) {
      reply.content += part.message?.content ?? "";
      reply.thinking += part.message?.thinking ?? "";
      if (part.message?.content) parts.content += 1;
      if (part.message?.thinking) parts.thinking += 1;
      for (const { token, logprob, top_logprobs = [] } of part.logprobs ?? []) {
        const rivals = top_logprobs.map((it) => ({ token: it.token, logprob: it.logprob }));
        (reply.tokens ??= []).push({ token, logprob, rivals });
      }
      if (part.done) {
        reply.ending = part.done_reason === "length" ? "length" : "complete";
        reply.promptTokens = part.prompt_eval_count ?? null;
        reply.completionTokens = part.eval_count ?? null;
        if (part.prompt_eval_duration) reply.readMs = part.prompt_eval_duration / 1e6;
        if (part.eval_duration) reply.writeMs = part.eval_duration / 1e6;
      } else if (endsInLoop(reply.content || reply.thinking)) break;
    }
  } catch (error) {
    const spoke = reply.content !== "" || reply.thinking !== "";
    if (!spoke || !STOPPED_REPEATING.test(messageOf(error))) throw error;
  }
  return withThoughtsCounted(reply, parts, sent);
}
