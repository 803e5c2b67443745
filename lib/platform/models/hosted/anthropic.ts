import Anthropic, { type ClientOptions } from "@anthropic-ai/sdk";
import { jsonSchemaOutputFormat } from "@anthropic-ai/sdk/helpers/json-schema";
import { z } from "zod";
import { HttpError } from "../client";
import type { ChatReply } from "../messages";
import { fetchOutside } from "../proxy";
import type { Send } from "./types";

/** Any other stop leaves no answer to rely on. */
const ENDINGS: Partial<Record<Anthropic.StopReason, ChatReply["ending"]>> = {
  end_turn: "complete",
  max_tokens: "length",
  model_context_window_exceeded: "length",
};

/** The SDK passes on whatever answers 200, such as the web page at a wrong address. */
const countedMessage = z.object({
  content: z.array(z.object({})),
  usage: z.object({ input_tokens: z.int().min(0), output_tokens: z.int().min(0) }),
});

/** ANTHROPIC_CUSTOM_HEADERS can hold another tool's credentials, and no option turns it off. */
class Client extends Anthropic {
  constructor(options: ClientOptions) {
    super(options);
    delete (this as unknown as { _options: ClientOptions })._options.defaultHeaders;
  }
}

export const sendToAnthropic: Send = async (endpoint, { messages, schema, maxTokens, signal }) => {
  const client = new Client({
    baseURL: endpoint.baseUrl,
    apiKey: endpoint.apiKey ?? "",
    authToken: null,
    timeout: endpoint.timeoutMs,
    // The SDK would also repeat a call that timed out, which may be billed twice.
    maxRetries: 0,
    fetch: fetchOutside,
    fetchOptions: { redirect: "manual" },
    logLevel: "off",
    openTelemetry: false,
  });
  const format = jsonSchemaOutputFormat(schema as { type: "object" });
  const system = messages.flatMap(({ role, content }) => (role === "system" ? content : []));
  const body: Anthropic.MessageCreateParamsNonStreaming = {
    model: endpoint.model,
    max_tokens: maxTokens,
    system: system.join("\n") || undefined,
    messages: messages.flatMap(({ role, content }) => (role === "system" ? [] : { role, content })),
    output_config: { format: { type: "json_schema", schema: format.schema } },
  };
  try {
    // Thinking counts against `max_tokens`, and unbounded it can leave no room for the answer.
    const brief = { ...body, output_config: { ...body.output_config, effort: "low" as const } };
    const message = await client.messages.create(brief, { signal }).catch((error: unknown) => {
      // An older model refuses the setting, and does not think unless it is asked to.
      if (!(error instanceof Anthropic.BadRequestError && /effort/.test(error.message)))
        throw error;
      return client.messages.create(body, { signal });
    });
    if (countedMessage.safeParse(message).success) return toReply(message);
    throw new Error("its answer is not an Anthropic message");
  } catch (error) {
    if (!(error instanceof Anthropic.APIError) || error.status === undefined) throw error;
    const said = (error.error as { error?: { message?: string } } | undefined)?.error?.message;
    throw new HttpError(error.status, said ?? "no reason given", error.headers?.get("retry-after"));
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
