import { z } from "zod";
import { BelayError, formatNumber } from "@/lib/base";
import { HttpError } from "../client";
import type { ChatMessage, ChatReply, ScoredToken } from "../messages";
import { safeSchema } from "../schema";
import { askJson } from "./ask-json";
import { forStrictMode } from "./schema";
import type { Send } from "./types";

/** OpenAI and vLLM give no more rivals than these. */
const WITH_ODDS = { logprobs: true, top_logprobs: 20 };
/** Each token then comes with its rivals. */
const WITH_ODDS_MEGABYTES = 16;

const tokenOdds = z.object({ token: z.string(), logprob: z.number() });

const choice = z.object({
  finish_reason: z.string().nullish(),
  message: z.object({
    content: z.string().nullish(),
    refusal: z.string().nullish(),
    reasoning_content: z.string().nullish().catch(null),
    reasoning: z.string().nullish().catch(null),
  }),
  /** Odds in any other form count as none. */
  logprobs: z
    .object({
      content: z.array(tokenOdds.extend({ top_logprobs: z.array(tokenOdds).default([]) })),
    })
    .nullish()
    .catch(null),
});

const completion = z.object({
  choices: z.tuple([choice], choice),
  usage: z
    .object({
      prompt_tokens: z.int().min(0),
      completion_tokens: z.int().min(0),
      total_tokens: z.int().nullish(),
    })
    .nullish(),
});

type Choice = z.output<typeof choice>;
type Settings = Record<string, unknown>;

export const sendToOpenAi: Send = async (endpoint, request) => {
  const { model, baseUrl, apiKey, engine } = endpoint;
  const { messages, maxTokens, logprobs, signal } = request;
  // vLLM and llama.cpp hold an answer to the whole schema, lengths included.
  const schema = engine ? safeSchema(request.schema) : forStrictMode(safeSchema(request.schema));
  const json_schema = { name: "answer", strict: true, schema };
  const response_format = { type: "json_schema", json_schema };

  const post = (settings: Settings): Promise<unknown> =>
    askJson(`${baseUrl}/chat/completions`, {
      ...{ apiKey, signal, body: { model, messages, ...settings, response_format } },
      mostMegabytes: logprobs ? WITH_ODDS_MEGABYTES : undefined,
    }).catch((error: unknown) => {
      const fewer = withoutRefused(settings, error);
      if (fewer) return post(fewer);
      throw error;
    });
  const answer = await post({
    max_tokens: maxTokens,
    // Thinking briefly leaves room for the answer.
    ...(engine?.settings ?? { reasoning_effort: "low" }),
    ...(logprobs && WITH_ODDS),
  });

  const { data } = completion.safeParse(answer);
  if (!data) throw new Error("its answer is not a chat completion");
  const [first] = data.choices;
  // A server that does not count reports zeros.
  const usage = data.usage?.prompt_tokens ? data.usage : undefined;
  if (usage) requireWhole(model, messages, usage.prompt_tokens);
  const thinking = first.message.reasoning_content ?? first.message.reasoning ?? "";
  return {
    content: first.message.content ?? "",
    thinking,
    ending: endingOf(first),
    // Once a model has thought, its odds only say that it agrees with its own thoughts.
    tokens: thinking.trim() ? undefined : tokensOf(first),
    promptTokens: usage?.prompt_tokens ?? null,
    // Some servers bill thinking beside the answer, and show it only in the total.
    completionTokens: usage
      ? Math.max(usage.completion_tokens, (usage.total_tokens ?? 0) - usage.prompt_tokens)
      : null,
  };
};

/** The settings to try next, if the server has named one that it does not take. */
function withoutRefused(settings: Settings, error: unknown): Settings | undefined {
  if (!(error instanceof HttpError && [400, 403, 422].includes(error.status))) return undefined;
  const { max_tokens, logprobs, reasoning_effort } = settings;
  // Most servers ignore the newer name of the limit, and would write without one.
  if (max_tokens && /max_completion/.test(error.message))
    return { ...settings, max_tokens: undefined, max_completion_tokens: max_tokens };
  if (logprobs && /logprob/i.test(error.message))
    return { ...settings, logprobs: undefined, top_logprobs: undefined };
  if (reasoning_effort && /reasoning|thinking/i.test(error.message))
    return { ...settings, reasoning_effort: undefined };
  return undefined;
}

function tokensOf({ logprobs }: Choice): ScoredToken[] | undefined {
  return logprobs?.content.map(({ top_logprobs, ...taken }) => ({
    ...taken,
    rivals: top_logprobs,
  }));
}

function endingOf({ finish_reason, message }: Choice): ChatReply["ending"] {
  if (finish_reason === "length") return "length";
  return finish_reason === "stop" && !message.refusal ? "complete" : "refused";
}

/** Some servers cut a long prompt and answer as usual. No tokenizer needs fewer tokens than words. */
function requireWhole(model: string, messages: ChatMessage[], tokensRead: number): void {
  const words = messages.flatMap(({ content }) => content.match(/[\p{L}\p{N}]+/gu) ?? []).length;
  if (tokensRead >= words) return;
  throw new BelayError(
    "unavailable",
    `${model} read ${formatNumber(tokensRead)} tokens of a prompt of ${formatNumber(words)} words, ` +
      "so its server cut the prompt. Give the model a larger window there.",
  );
}
