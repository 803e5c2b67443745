import { setTimeout } from "node:timers/promises";
import { BelayError, formatDuration, isBelayError, systemCode } from "@/lib/base";
import { cancelled } from "../call";
import { HttpError, reasonOf } from "../client";
import type { ChatReply } from "../messages";
import type { ChatModel, ChatRequest } from "../types";
import { unbilled } from "../unbilled";
import type { Endpoint, Send } from "./types";

const WINDOWS = { anthropic: 200_000, openai: 128_000 };

/** Allowances for the text that a provider puts around the messages and the schema. */
const PROMPT_TOKENS = 1024;
const MESSAGE_TOKENS = 32;

/** The provider is busy or broken, did no work, and advises trying again. */
const PASSING = [429, 500, 502, 503, 529];
/** A proxy gave up waiting, and the model may have gone on. */
const TIMED_OUT = [504, 524];
const RETRY_WAITS_MS = [1000, 4000];
const LONGEST_WAIT_MS = 30_000;
/** Faults of looking up the name, of connecting and of the TLS handshake. */
const NEVER_SENT =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT|EPROTO)$|CERT|^UNABLE_TO_VERIFY|^ERR_SSL_.*(VERSION|LENGTH|HANDSHAKE)/;

const REMEDIES: Record<number, string> = {
  401: "Check the API key in Settings.",
  403: "Check the API key in Settings.",
  404: "Check the model's name and the address in Settings.",
  429: "That is its rate limit. Wait, or raise the limit there.",
  529: "It is overloaded, which usually passes.",
};

const REMEDIES_BY_CLASS: Record<number, string> = {
  3: "Belay follows no redirect: check the address.",
  4: "Check the account, and that the model can answer in a JSON schema.",
  5: "The fault is on its side, so try again later.",
};

/** Enough of a key to know it by. */
const KEY_START = 12;

/** A model behind a paid API. One `chat` is billed at most once. */
export async function openHostedModel(endpoint: Endpoint): Promise<ChatModel> {
  // Loaded on first use, as the SDK would add to every start.
  const send =
    endpoint.provider === "anthropic"
      ? (await import("./anthropic")).sendToAnthropic
      : (await import("./openai")).sendToOpenAi;
  return {
    name: endpoint.model,
    window: endpoint.window ?? WINDOWS[endpoint.provider],
    thinks: true,
    countsExactly: false,
    // The budget reserves by this count, and only a token for every byte is beyond doubt.
    countTokens: (text) => Buffer.byteLength(text),
    countPrompt: (messages) =>
      messages.reduce(
        (sum, it) => sum + Buffer.byteLength(it.content) + MESSAGE_TOKENS,
        PROMPT_TOKENS,
      ),
    chat: (request) => chat(send, endpoint, request),
  };
}

async function chat(send: Send, endpoint: Endpoint, request: ChatRequest): Promise<ChatReply> {
  for (let tries = 0; ; tries++) {
    const limit = AbortSignal.timeout(endpoint.timeoutMs);
    const signal = AbortSignal.any([limit, ...(request.signal ? [request.signal] : [])]);
    try {
      return await send(endpoint, { ...request, signal });
    } catch (error) {
      if (request.signal?.aborted) throw cancelled();
      if (limit.aborted) {
        const message = `${endpoint.model} did not answer within ${formatDuration(endpoint.timeoutMs)}. Allow it longer in Settings, under Limits.`;
        throw new BelayError("unavailable", message);
      }
      const waitMs = waitBeforeRetry(error, tries);
      if (waitMs === undefined) throw explain(error, endpoint);
      await setTimeout(waitMs, undefined, { signal: request.signal }).catch(() => {
        throw explain(error, endpoint);
      });
    }
  }
}

/** Only what was turned away unbilled is tried again. */
function waitBeforeRetry(error: unknown, tries: number): number | undefined {
  const usualMs = RETRY_WAITS_MS[tries];
  if (!(error instanceof HttpError) || !PASSING.includes(error.status) || !usualMs)
    return undefined;
  const askedMs = Number.parseFloat(error.retryAfter ?? "") * 1000;
  if (!(askedMs >= 0)) return usualMs;
  return askedMs <= LONGEST_WAIT_MS ? askedMs : undefined;
}

function explain(error: unknown, { baseUrl, apiKey }: Endpoint): BelayError {
  if (isBelayError(error)) return error;
  const { host } = new URL(baseUrl);
  const cause = rootOf(error);
  const reason = apiKey ? withoutKey(reasonOf(cause), apiKey) : reasonOf(cause);
  if (cause instanceof HttpError) {
    const { status } = cause;
    const remedy = REMEDIES[status] ?? REMEDIES_BY_CLASS[Math.floor(status / 100)];
    const message = `${host} answered ${status} (${reason.slice(0, 300)}). ${remedy ?? ""}`.trim();
    return TIMED_OUT.includes(status) ? new BelayError("unavailable", message) : unbilled(message);
  }
  const message = `The call to ${host} failed (${reason}). Check the address and the network.`;
  const wasConnecting = (cause as NodeJS.ErrnoException | undefined)?.syscall === "connect";
  return wasConnecting || NEVER_SENT.test(systemCode(cause) ?? "")
    ? unbilled(message)
    : new BelayError("unavailable", message);
}

/** Some servers quote the key that they refuse, and a long one arrives cut short. */
function withoutKey(text: string, apiKey: string): string {
  return text.replace(/\S+/g, (word) =>
    word.includes(apiKey.slice(0, KEY_START)) ? "[masked]" : word,
  );
}

function rootOf(error: unknown): unknown {
  return error instanceof Error && error.cause ? rootOf(error.cause) : error;
}
