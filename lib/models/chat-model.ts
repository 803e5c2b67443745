import { BelayError } from "@/lib/errors";
import { callModel, overflow } from "./call";
import { streamChat } from "./chat";
import type { Profile } from "./profile";
import { safeSchema } from "./schema";
import type { ChatMessage, ChatModel, ModelOptions } from "./types";

/** Learning a profile loads the model from disk, which can take longer than any answer. */
const LOAD_TIMEOUT_MS = 300_000;

export interface InstalledModel {
  url: string;
  name: string;
  digest: string;
}

type SettledOptions = ModelOptions & { window: number };

export type ModelOpener = (
  model: InstalledModel,
  options: SettledOptions,
  signal?: AbortSignal,
) => Promise<ChatModel>;

/** Remembers one model only, as a vocabulary is large. */
export function createModelOpener(): ModelOpener {
  let last: { digest: string; profile: Profile } | undefined;
  return async (model, options, signal) => {
    const { url, name, digest } = model;
    requireCount(options.window, "The model's window");
    if (last?.digest !== digest) {
      const { learnProfile } = await import("./profile");
      const call = {
        url,
        model: name,
        timeoutMs: Math.max(options.timeoutMs, LOAD_TIMEOUT_MS),
        signal,
      };
      const profile = await callModel(call, (ollama) => learnProfile(ollama, name, options.window));
      last = { digest, profile };
    }
    return createChatModel(model, last.profile, options);
  };
}

function createChatModel(
  { url, name }: InstalledModel,
  profile: Profile,
  { window: wantedWindow, timeoutMs }: SettledOptions,
): ChatModel {
  const { thinks, countsExactly, neutralise } = profile;
  const window = Math.min(wantedWindow, profile.trainedWindow);
  const neutralised = (messages: ChatMessage[]): ChatMessage[] =>
    messages.map(({ role, content }) => ({ role, content: neutralise(content) }));

  return {
    name,
    window,
    thinks,
    countsExactly,
    countTokens: (text) => profile.countTokens(neutralise(text)),
    countPrompt: (messages) => profile.countPrompt(neutralised(messages)),
    async chat({ maxTokens, signal, ...request }) {
      // To Ollama, zero tokens means no limit.
      requireCount(maxTokens, "The limit on an answer");
      const schema = safeSchema(request.schema);
      const messages = neutralised(request.messages);
      const tokens = profile.countPrompt(messages);
      if (tokens >= window) throw overflow(name, tokens, window);
      return callModel({ url, model: name, timeoutMs, signal }, (ollama) =>
        streamChat(ollama, { model: name, window, thinks }, { messages, schema, maxTokens }),
      );
    },
  };
}

function requireCount(tokens: number, what: string): void {
  if (Number.isInteger(tokens) && tokens > 0) return;
  throw new BelayError(
    "invalid",
    `${what} must be a whole number of tokens above 0, not ${tokens}.`,
  );
}
