import Anthropic from "@anthropic-ai/sdk";
import { jsonSchemaOutputFormat } from "@anthropic-ai/sdk/helpers/json-schema";
import { HttpError } from "../client";
import type { ChatReply } from "../types";
import type { Send } from "./types";

/** Any other stop leaves no answer to rely on. */
const ENDINGS: Partial<Record<Anthropic.StopReason, ChatReply["ending"]>> = {
  end_turn: "complete",
  max_tokens: "length",
  model_context_window_exceeded: "length",
};

export const sendToAnthropic: Send = async (endpoint, { messages, schema, maxTokens, signal }) => {
  const client = new Anthropic({
    baseURL: endpoint.baseUrl,
    apiKey: endpoint.apiKey ?? "",
    authToken: null,
    timeout: endpoint.timeoutMs,
    // The SDK would also repeat a call that timed out, which may be billed twice.
    maxRetries: 0,
    fetchOptions: { redirect: "manual" },
    logLevel: "off",
  });
  const format = jsonSchemaOutputFormat(schema as { type: "object" });
  const body: Anthropic.MessageCreateParamsNonStreaming = {
    model: endpoint.model,
    max_tokens: maxTokens,
    system: messages.flatMap(({ role, content }) => (role === "system" ? content : [])).join("\n"),
    messages: messages.flatMap(({ role, content }) => (role === "system" ? [] : { role, content })),
    output_config: { format: { type: "json_schema", schema: format.schema } },
  };
  try {
    return toReply(await client.messages.create(body, { signal }));
  } catch (error) {
    if (!(error instanceof Anthropic.APIError) || error.status === undefined) throw error;
    const said = (error.error as { error?: { message?: string } } | undefined)?.error?.message;
    throw new HttpError(error.status, said ?? "", error.headers?.get("retry-after"));
  }
};

function toReply({ content, stop_reason, usage }: Anthropic.Message): ChatReply {
  const cached = (usage.cache_creation_input_tokens ?? 0) + (usage.cache_read_input_tokens ?? 0);
  return {
    content: content.map((block) => (block.type === "text" ? block.text : "")).join(""),
    thinking: content.map((block) => (block.type === "thinking" ? block.thinking : "")).join(""),
    ending: (stop_reason && ENDINGS[stop_reason]) ?? "refused",
    promptTokens: usage.input_tokens + cached,
    completionTokens: usage.output_tokens,
  };
}
