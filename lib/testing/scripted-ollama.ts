// A fake Ollama on loopback, for fault cases and fixed plans.
import type { ServerResponse } from "node:http";
import { text as readText } from "node:stream/consumers";
import { type ModelInfo, rebuildTokenizer } from "@/lib/models/tokenizer";
import type { ChatMessage } from "@/lib/models/types";
import { serveLoopback } from "./loopback";
import { scriptedVocabulary } from "./scripted-vocabulary";

export type ScriptedReply =
  | { json: unknown; thinking?: string }
  | { text: string; doneReason?: "length" }
  /** Repeats one token until the server gives up on it. */
  | { loop: true }
  /** Never answers, not even with headers. */
  | { hang: true }
  | { status: number; error: string }
  /** The runner dies after the first token. */
  | { dies: true };

export interface ChatRequestBody {
  model: string;
  messages: ChatMessage[];
  format: Record<string, unknown>;
  options: { temperature: number; num_ctx: number; num_predict: number };
  truncate?: boolean;
  shift?: boolean;
  think?: boolean;
}

export interface ScriptedOptions {
  model?: string;
  trainedWindow?: number;
  version?: string;
  port?: number;
  thinks?: boolean;
  /** Overrides what /api/show says of the model. */
  info?: ModelInfo;
  /** Overrides the chat template. Undefined stands for a server that will not show it. */
  render?: (messages: ChatMessage[]) => string | undefined;
  /** The model is missing until a pull, which answers these lines, ends in success. */
  pull?: object[];
}

export interface ScriptedOllama {
  url: string;
  model: string;
  /** Queues replies. A request that finds the queue empty gets a 500. */
  script(...replies: ScriptedReply[]): void;
  /** Those that asked for an answer. Probes of the template are neither listed nor scripted. */
  requests: ChatRequestBody[];
  reset(): void;
  close(): Promise<void>;
}

const chatml = (messages: ChatMessage[]) =>
  messages.map(({ role, content }) => `<|im_start|>${role}\n${content}<|im_end|>\n`).join("") +
  "<|im_start|>assistant\n";

export async function startScriptedOllama(options: ScriptedOptions = {}): Promise<ScriptedOllama> {
  const { model = "scripted:8b", trainedWindow = 32_768, render = chatml } = options;
  const vocabulary = scriptedVocabulary();
  const count = rebuildTokenizer(vocabulary)!;
  const queue: ScriptedReply[] = [];
  const requests: ChatRequestBody[] = [];
  let installed = options.pull === undefined;

  function chat(body: ChatRequestBody, response: ServerResponse): void {
    const prompt = render(body.messages);
    const promptTokens = count(prompt ?? chatml(body.messages));
    if (body.format === undefined) {
      const _debug_info = { rendered_template: prompt };
      return answer(response, 200, { done: true, prompt_eval_count: promptTokens, _debug_info });
    }
    requests.push(body);
    const reply = queue.shift() ?? { status: 500, error: "no reply is scripted" };
    if ("hang" in reply) return;
    if ("status" in reply) return answer(response, reply.status, { error: reply.error });
    if ("loop" in reply) return answer(response, 200, ...["{", ..."\t".repeat(31)].map(part));
    if ("dies" in reply) {
      return answer(response, 200, part("{"), { error: "model runner has unexpectedly stopped" });
    }
    const content = "json" in reply ? JSON.stringify(reply.json) : reply.text;
    const thinking = "json" in reply ? reply.thinking : undefined;
    answer(
      response,
      200,
      { message: { role: "assistant", content: "", thinking }, done: false },
      ...(content.match(/.{1,16}/gsu) ?? []).map(part),
      {
        ...part(""),
        done: true,
        done_reason: ("text" in reply && reply.doneReason) || "stop",
        prompt_eval_count: promptTokens,
        eval_count: count(content),
      },
    );
  }

  const server = await serveLoopback(async (request, response) => {
    const body = await readText(request).catch(() => undefined);
    if (body === undefined) return;
    switch (request.url) {
      case "/api/version":
        return answer(response, 200, { version: options.version ?? "0.24.0" });
      case "/api/tags": {
        const entry = { name: model, digest: model, size: 5e9, details: { parameter_size: "8B" } };
        return answer(response, 200, { models: installed ? [entry] : [] });
      }
      case "/api/show":
        return answer(response, 200, {
          capabilities: options.thinks ? ["completion", "thinking"] : ["completion"],
          model_info: {
            "general.architecture": "scripted",
            "scripted.context_length": trainedWindow,
            ...vocabulary,
            ...options.info,
          },
        });
      case "/api/pull": {
        const lines = options.pull ?? [];
        installed ||= lines.some((line) => "status" in line && line.status === "success");
        return answer(response, 200, ...lines);
      }
      case "/api/chat":
        return chat(JSON.parse(body), response);
      default:
        return answer(response, 404, { error: "not found" });
    }
  }, options.port);

  return {
    ...server,
    model,
    requests,
    script: (...replies) => void queue.push(...replies),
    reset() {
      queue.length = 0;
      requests.length = 0;
    },
  };
}

function part(content: string): object {
  return { message: { role: "assistant", content }, done: false };
}

function answer(response: ServerResponse, status: number, ...lines: object[]): void {
  response.writeHead(status, { "content-type": "application/json" });
  response.end(lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
}
