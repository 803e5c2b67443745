import { createHash } from "node:crypto";
import { overflow } from "../call";
import type { ChatMessage } from "../messages";
import type { OpenModel } from "../types";
import { unbilled } from "../unbilled";
import { attempt } from "./attempt";
import { HIGH_ESTIMATE, neutralise, UPPER_BOUND } from "./count";
import { findEngine } from "./engine";
import { withObjectAtTop } from "./schema";
import type { Endpoint } from "./types";

/** Where neither the server nor the stored settings say. */
const WINDOWS = { anthropic: 200_000, openai: 128_000 };

/** A model at Anthropic or an OpenAI-compatible server. One `chat` is billed at most once. */
export async function openHostedModel(endpoint: Endpoint): Promise<OpenModel> {
  const { provider, model: name, baseUrl } = endpoint;
  // Loaded on first use, as the SDK would add to every start.
  const send =
    provider === "anthropic"
      ? (await import("./anthropic")).sendToAnthropic
      : (await import("./openai")).sendToOpenAi;
  const engine = provider === "openai" ? await findEngine(endpoint) : undefined;
  const window = engine
    ? Math.min(engine.window, endpoint.window ?? Infinity)
    : (endpoint.window ?? WINDOWS[provider]);
  const identity = JSON.stringify([provider, baseUrl, name, engine?.weights]);

  /** The tokens that the prompt leaves for an answer. Nothing has been billed if this throws. */
  async function roomAfter(messages: ChatMessage[], stop?: AbortSignal): Promise<number> {
    const tokens = engine
      ? await attempt(endpoint, stop, (signal) => engine.count(messages, signal))
      : UPPER_BOUND.countPrompt(messages);
    if (tokens >= window) throw overflow(name, tokens, window);
    return window - tokens;
  }

  return {
    name,
    provider,
    digest: createHash("sha256").update(identity).digest("hex"),
    window,
    // Any of them may think, whatever it is told.
    thinks: true,
    countsExactly: false,
    ...(engine ? HIGH_ESTIMATE : UPPER_BOUND),
    boundPrompt: UPPER_BOUND.countPrompt,
    async chat(request) {
      const messages = request.messages.map((it) => ({ ...it, content: neutralise(it.content) }));
      const room = await roomAfter(messages, request.signal).catch((error: Error) => {
        throw unbilled(error);
      });
      // A server whose window fills up while it writes may drop the start of the prompt.
      const maxTokens = Math.min(request.maxTokens, room);
      return withObjectAtTop(request.schema, (schema) =>
        attempt(endpoint, request.signal, (signal) =>
          send({ ...endpoint, engine }, { ...request, messages, schema, maxTokens, signal }),
        ),
      );
    },
    // Reading ahead would be paid for twice.
    sendAhead: async () => undefined,
  };
}
