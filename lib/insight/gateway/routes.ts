// The routes of Ollama that the gateway passes on. It passes on no other.
import { BelayError } from "@/lib/base";
import { fromChatCompletion, fromCompletion, fromResponse } from "./openai";
import type { Body, Prompt } from "./prompt";

type Passage =
  | { kind: "lookup" | "embedding" }
  /** `isNative` routes can be told not to cut. The others must be asked about through those. */
  | { kind: "prompt"; isNative: boolean; read(body: Body): Prompt };

const LOOKUP =
  /^(?:(?:GET|HEAD) \/(?:api\/(?:version|tags|ps)|v1\/models(?:\/\w[\w.:-]*)*)?|POST \/api\/show)$/;
const EMBEDDING = /^POST \/(?:api\/embed|api\/embeddings|v1\/embeddings)$/;
const MANAGEMENT = /^\w+ \/api\/(?:pull|push|create|copy|delete|blobs)\b/;

const PROMPTS = new Map<string, (body: Body) => Prompt>([
  ["POST /api/chat", (body) => ({ path: "/api/chat", body })],
  ["POST /api/generate", (body) => ({ path: "/api/generate", body })],
  ["POST /v1/chat/completions", fromChatCompletion],
  ["POST /v1/completions", fromCompletion],
  ["POST /v1/responses", fromResponse],
]);

export function findPassage(method: string, path: string): Passage {
  const asked = `${method} ${path}`;
  const read = PROMPTS.get(asked);
  if (read) return { kind: "prompt", isNative: path.startsWith("/api/"), read };
  if (LOOKUP.test(asked)) return { kind: "lookup" };
  if (EMBEDDING.test(asked)) return { kind: "embedding" };
  throw MANAGEMENT.test(asked)
    ? new BelayError("forbidden", "Belay does not pass on model management. Ask Ollama itself.")
    : new BelayError("not_found", "Belay's gateway has no such route.");
}
