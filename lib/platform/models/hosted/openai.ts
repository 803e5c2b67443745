import type { IncomingMessage } from "node:http";
import { z } from "zod";
import { BelayError, formatNumber, tryJson } from "@/lib/base";
import { HttpError, readBody, send } from "../client";
import type { ChatMessage, ChatReply } from "../messages";
import { safeSchema } from "../schema";
import type { Send } from "./types";

/** Strict mode refuses these on some servers. Callers check the answer anyway. */
const NOT_STRICT = ["$schema", "minLength", "maxLength"];

const choice = z.object({
  finish_reason: z.string().nullish(),
  message: z.object({ content: z.string().nullish(), refusal: z.string().nullish() }),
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

export const sendToOpenAi: Send = async (endpoint, { messages, schema, maxTokens, signal }) => {
  const { model, baseUrl, apiKey } = endpoint;
  const json_schema = { name: "answer", strict: true, schema: safeSchema(schema, NOT_STRICT) };
  const post = (limit: object): Promise<IncomingMessage> =>
    send(`${baseUrl}/chat/completions`, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        ...(apiKey && { authorization: `Bearer ${apiKey}` }),
      },
      body: JSON.stringify({
        ...{ model, messages, ...limit },
        response_format: { type: "json_schema", json_schema },
      }),
      signal,
    }).catch(rethrowPlainly);

  // Most servers ignore the newer name of the limit and write without one. Those that need it say so,
  // as do those that cannot be told to think briefly, which leaves room for the answer.
  const negotiate = (settings: Record<string, unknown>): Promise<IncomingMessage> =>
    post(settings).catch((error: unknown) => {
      const said =
        error instanceof HttpError && [400, 422].includes(error.status) ? error.message : "";
      const { max_tokens, reasoning_effort } = settings;
      if (max_tokens && /max_completion/.test(said))
        return negotiate({ ...settings, max_tokens: undefined, max_completion_tokens: max_tokens });
      if (reasoning_effort && /reasoning|thinking/i.test(said))
        return negotiate({ ...settings, reasoning_effort: undefined });
      throw error;
    });
  const response = await negotiate({ max_tokens: maxTokens, reasoning_effort: "low" });

  const { choices, usage: reported } = await readCompletion(response);
  // A server that does not count reports zeros.
  const usage = reported?.prompt_tokens ? reported : undefined;
  if (usage) requireWhole(model, messages, usage.prompt_tokens);
  return {
    content: choices[0].message.content ?? "",
    thinking: "",
    ending: endingOf(choices[0]),
    promptTokens: usage?.prompt_tokens ?? null,
    // Some servers bill thinking beside the answer, and show it only in the total.
    completionTokens: usage
      ? Math.max(usage.completion_tokens, (usage.total_tokens ?? 0) - usage.prompt_tokens)
      : null,
  };
};

/** These servers put the reason inside an object. */
function rethrowPlainly(error: unknown): never {
  if (error instanceof HttpError) {
    error.message = /"message":"((?:\\.|[^"\\])+)/.exec(error.message)?.[1] ?? error.message;
  }
  throw error;
}

async function readCompletion(response: IncomingMessage): Promise<z.output<typeof completion>> {
  const { data } = completion.safeParse(tryJson(await readBody(response)));
  if (data) return data;
  throw new Error("its answer is not a chat completion");
}

function endingOf({ finish_reason, message }: z.output<typeof choice>): ChatReply["ending"] {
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
