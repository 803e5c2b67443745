import type { ChatMessage, ChatReply } from "../messages";
import type { ChatRequest, HostedProvider } from "../types";

export interface Endpoint {
  provider: HostedProvider;
  model: string;
  baseUrl: string;
  apiKey?: string;
  timeoutMs: number;
  /** Never more than the server says that it has. */
  window?: number;
  /** Lets the model think first. Only vLLM and llama.cpp can be told not to. */
  think?: boolean;
}

/** What vLLM and llama.cpp tell of themselves, and other servers do not. */
export interface Engine {
  window: number;
  /** Changes when another model is served under the same name. */
  weights: string;
  /** Further fields for each request. */
  settings: Record<string, unknown>;
  /** The exact size of a prompt, by the server's own template and tokenizer. */
  count(messages: ChatMessage[], signal: AbortSignal): Promise<number>;
}

/** One try. A status that is not a success is thrown as an `HttpError`. */
export type Send = (
  endpoint: Endpoint & { engine?: Engine },
  request: ChatRequest & { signal: AbortSignal },
) => Promise<ChatReply>;
