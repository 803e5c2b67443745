import { LRUCache } from "lru-cache";
import { BelayError } from "@/lib/base";
import { callModel, overflow, unlessAborted } from "./call";
import { chatBody, streamChat, type Target } from "./chat";
import type { ChatMessage } from "./messages";
import type { Profile } from "./profile";
import { safeSchema } from "./schema";
import type { ModelOptions, OpenModel } from "./types";

/** Learning a profile loads the model from disk, which can take longer than any answer. */
const LOAD_TIMEOUT_MS = 300_000;

/** Some chat templates show the system message only along with a user's. */
export const AHEAD_TURN: ChatMessage = { role: "user", content: "Ready?" };

export interface InstalledModel {
  url: string;
  name: string;
  digest: string;
}

type SettledOptions = ModelOptions & { window: number };

type ModelOpener = (
  model: InstalledModel,
  options: SettledOptions,
  signal?: AbortSignal,
) => Promise<OpenModel>;

/**
 * Remembers a model for each tier and no more, as a vocabulary is large. Callers share the
 * learning, which outlasts any of them: Ollama gives up loading a model when the caller hangs up.
 */
export function createModelOpener(life?: AbortSignal): ModelOpener {
  const profiles = new LRUCache<string, Promise<Profile>>({ max: 3 });

  async function learn({ url, name }: InstalledModel, options: SettledOptions): Promise<Profile> {
    const { learnProfile } = await import("./profile");
    const timeoutMs = Math.max(options.timeoutMs, LOAD_TIMEOUT_MS);
    return callModel({ url, model: name, timeoutMs, signal: life }, (ollama) =>
      learnProfile(ollama, name, options),
    );
  }

  return async (model, options, signal) => {
    requireCount(options.window, "The model's window");
    // Thinking changes the chat template.
    const key = `${model.digest} ${options.think ?? false}`;
    let profile = profiles.get(key);
    if (!profile) {
      profile = learn(model, options);
      profiles.set(key, profile);
      profile.catch(() => profiles.delete(key));
    }
    return createChatModel(model, await unlessAborted(profile, signal), options);
  };
}

function createChatModel(
  { url, name, digest }: InstalledModel,
  profile: Profile,
  { window: wantedWindow, timeoutMs, keepLoadedMinutes }: SettledOptions,
): OpenModel {
  const { architecture, thinks, countsExactly, neutralise } = profile;
  const window = Math.min(wantedWindow, profile.trainedWindow);
  const neutralised = (messages: ChatMessage[]): ChatMessage[] =>
    messages.map(({ role, content }) => ({ role, content: neutralise(content) }));
  const fitting = (messages: ChatMessage[]): { messages: ChatMessage[]; tokens: number } => {
    const safe = neutralised(messages);
    const tokens = profile.countPrompt(safe);
    if (tokens >= window) throw overflow(name, tokens, window);
    return { messages: safe, tokens };
  };
  // One for every call, since Ollama loads the model again when an option changes.
  const target: Target = { model: name, architecture, window, thinks, keepLoadedMinutes };

  return {
    name,
    digest,
    attention: profile.attention,
    window,
    thinks,
    countsExactly,
    countTokens: (text) => profile.countTokens(neutralise(text)),
    countPrompt: (messages) => profile.countPrompt(neutralised(messages)),
    async chat({ maxTokens, signal, ...request }) {
      // To Ollama, zero tokens means no limit.
      requireCount(maxTokens, "The limit on an answer");
      const schema = safeSchema(request.schema);
      const { messages, tokens } = fitting(request.messages);
      return callModel({ url, model: name, timeoutMs, signal }, (ollama) =>
        streamChat(ollama, target, { ...request, messages, schema, maxTokens }, tokens),
      );
    },
    async sendAhead(prefix, signal) {
      const { messages } = fitting([...prefix, AHEAD_TURN]);
      await callModel({ url, model: name, timeoutMs, signal }, (ollama) =>
        ollama.chat({ ...chatBody(target, messages, 1), stream: false }),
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
