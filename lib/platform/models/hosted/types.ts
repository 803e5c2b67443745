import type { ChatReply } from "../messages";
import type { ChatRequest } from "../types";

export interface Endpoint {
  provider: "anthropic" | "openai";
  model: string;
  baseUrl: string;
  apiKey?: string;
  timeoutMs: number;
  window?: number;
}

/** One try. A status that is not a success is thrown as an `HttpError`. */
export type Send = (
  endpoint: Endpoint,
  request: ChatRequest & { signal: AbortSignal },
) => Promise<ChatReply>;
