// A fake Ollama on loopback, for fault cases and fixed plans.
import type { ServerResponse } from "node:http";
import { text as readText } from "node:stream/consumers";
import { TRIAL_FOLDER } from "@/lib/agents/planner/investigator/trial";
import type { ChatMessage, ModelInfo } from "@/lib/platform/models";
import { AHEAD_TURN } from "@/lib/platform/models/chat-model";
import { counting } from "@/lib/platform/models/tokenizer/count";
import { rebuildSplitter } from "@/lib/platform/models/tokenizer/rebuild";
import { serveLoopback } from "./loopback";
import { scriptedVocabulary } from "./scripted-vocabulary";

export type ScriptedReply =
  | { json: unknown; thinking?: string; logprobs?: object[] }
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
  options: { temperature?: number; num_ctx: number; num_predict: number; seed?: number };
  logprobs?: boolean;
  truncate?: boolean;
  shift?: boolean;
  think?: boolean;
  keep_alive?: number;
}

export interface ScriptedOptions {
  model?: string;
  /** Further chat models, which answer from the same script. */
  others?: string[];
  trainedWindow?: number;
  version?: string;
  port?: number;
  /**
   * `unless told`, as Qwen3 8B does. `always`, as Qwen3 4B does, whose template opens the thought.
   * A reply's `thinking` is given only when the real server would give it.
   */
  thinks?: "unless told" | "always";
  architecture?: string;
  /** Overrides what /api/show says of the model. */
  info?: ModelInfo;
  /** Overrides the chat template. Undefined stands for a server that will not show it. */
  render?: (messages: ChatMessage[]) => string | undefined;
  /** The model is missing until a pull, which answers these lines, ends in success. */
  pull?: object[];
  /** Installs an embedding model, which gives these vectors. Throwing makes it answer 500. */
  embed?: (text: string) => number[] | Promise<number[]>;
  /** Only one model fits in memory, so loading one unloads the other. */
  crowded?: boolean;
}

export interface ScriptedOllama {
  url: string;
  model: string;
  /** Queues replies. A request that finds the queue empty gets a 500. */
  script(...replies: ScriptedReply[]): void;
  /** Those that asked for an answer. Probes of the template are neither listed nor scripted. */
  requests: ChatRequestBody[];
  /** Answers Verify and Review, whose calls take nothing from the script. */
  answerTier(request: ChatRequestBody): ScriptedReply | Promise<ScriptedReply>;
  tierRequests: ChatRequestBody[];
  /** Answers the questions of measurements. */
  answerProbe(request: ChatRequestBody): ScriptedReply | Promise<ScriptedReply>;
  /** Answers the planner's test, which a running Belay sets by itself. */
  answerPlannerTest(request: ChatRequestBody): ScriptedReply;
  /** Prefixes that were sent ahead. They take nothing from the script either. */
  sentAhead: ChatRequestBody[];
  reset(): void;
  close(): Promise<void>;
}

export const SCRIPTED_EMBEDDER = "scripted-embedder:latest";

const UNSCRIPTED: ScriptedReply = { status: 500, error: "no reply is scripted" };

const vocabulary = scriptedVocabulary();
const count = counting(rebuildSplitter(vocabulary)!);

const chatml = (messages: ChatMessage[]) =>
  messages.map(({ role, content }) => `<|im_start|>${role}\n${content}<|im_end|>\n`).join("") +
  "<|im_start|>assistant\n";

/** What the template adds to the prompt, to start the thinking or to skip it. */
function thinkingCue({ thinks }: ScriptedOptions, isThinking: boolean): string {
  if (thinks === "always") return "<think>\n";
  return thinks && !isThinking ? "<think>\n\n</think>\n\n" : "";
}

export async function startScriptedOllama(options: ScriptedOptions = {}): Promise<ScriptedOllama> {
  const { model = "scripted:8b", trainedWindow = 32_768, render = chatml } = options;
  const { architecture = "scripted" } = options;
  const queue: ScriptedReply[] = [];
  const requests: ChatRequestBody[] = [];
  const sentAhead: ChatRequestBody[] = [];
  let loaded = false;
  let installed = options.pull === undefined;

  async function chat(body: ChatRequestBody, response: ServerResponse): Promise<void> {
    if (body.think && !options.thinks) {
      return answer(response, 400, { error: `"${body.model}" does not support thinking` });
    }
    const isThinking = options.thinks !== undefined && body.think !== false;
    const prompt = render(body.messages)?.concat(thinkingCue(options, isThinking));
    const promptTokens = count(prompt ?? chatml(body.messages));
    loaded = true;
    if (body.format === undefined) {
      if (body.messages.at(-1)?.content === AHEAD_TURN.content) sentAhead.push(body);
      const _debug_info = { rendered_template: prompt };
      return answer(response, 200, { done: true, prompt_eval_count: promptTokens, _debug_info });
    }
    const fields = Object.keys(body.format.properties ?? {});
    const isTier = ["paths", "verdict", "risks"].some((it) => fields.includes(it));
    const isPlannerTest = body.messages.some(({ content }) =>
      content.includes(`working folder is ${TRIAL_FOLDER}`),
    );
    const isProbe = body.logprobs || body.options.seed !== undefined || fields.join() === "rules";
    if (!isPlannerTest) (isTier ? scripted.tierRequests : requests).push(body);
    const reply = await (isTier
      ? scripted.answerTier(body)
      : isPlannerTest
        ? scripted.answerPlannerTest(body)
        : isProbe
          ? scripted.answerProbe(body)
          : (queue.shift() ?? UNSCRIPTED));
    if ("hang" in reply) return;
    if ("status" in reply) return answer(response, reply.status, { error: reply.error });
    if ("loop" in reply) return answer(response, 200, ...["{", ..."\t".repeat(31)].map(part));
    if ("dies" in reply) {
      return answer(response, 200, part("{"), { error: "model runner has unexpectedly stopped" });
    }
    const content = "json" in reply ? JSON.stringify(reply.json) : reply.text;
    const thinking = (isThinking && "json" in reply && reply.thinking) || "";
    const thoughts = (thinking.match(/\s*\S+/g) ?? []).map(thought);
    const limit = body.options.num_predict;
    if (count(thinking) >= limit) {
      const counts = { prompt_eval_count: promptTokens, eval_count: limit };
      const end = { ...part(""), done: true, done_reason: "length", ...counts };
      return answer(response, 200, ...thoughts.slice(0, limit), end);
    }
    // After thinking, Ollama starts again with the thoughts in the prompt, and counts only that pass.
    const reread = thinking ? count(`<think>${thinking}</think>\n`) : 0;
    answer(response, 200, ...thoughts, ...(content.match(/.{1,16}/gsu) ?? []).map(part), {
      ...part(""),
      logprobs: body.logprobs && "json" in reply ? reply.logprobs : undefined,
      done: true,
      done_reason: ("text" in reply && reply.doneReason) || "stop",
      prompt_eval_count: promptTokens + reread,
      eval_count: count(content),
    });
  }

  async function embed(text: string, response: ServerResponse): Promise<void> {
    if (options.crowded) loaded = false;
    try {
      answer(response, 200, { embeddings: [await options.embed!(text)] });
    } catch (error) {
      answer(response, 500, { error: (error as Error).message });
    }
  }

  const server = await serveLoopback(async (request, response) => {
    const body = await readText(request).catch(() => undefined);
    if (body === undefined) return;
    switch (request.url) {
      case "/api/version":
        return answer(response, 200, { version: options.version ?? "0.24.0" });
      case "/api/tags": {
        const entry = { name: model, digest: model, size: 5e9, details: { parameter_size: "8B" } };
        const embedder = { ...entry, name: SCRIPTED_EMBEDDER, digest: SCRIPTED_EMBEDDER };
        const others = (options.others ?? []).map((name) => ({ ...entry, name, digest: name }));
        const models = [
          ...(installed ? [entry] : []),
          ...(options.embed ? [embedder] : []),
          ...others,
        ];
        return answer(response, 200, { models });
      }
      case "/api/ps":
        return answer(response, 200, { models: loaded ? [{ name: model, digest: model }] : [] });
      case "/api/embed":
        return embed(JSON.parse(body).input, response);
      case "/api/show":
        if (JSON.parse(body).model === SCRIPTED_EMBEDDER) {
          return answer(response, 200, { capabilities: ["embedding"] });
        }
        return answer(response, 200, {
          capabilities: options.thinks ? ["completion", "thinking"] : ["completion"],
          model_info: {
            "general.architecture": architecture,
            [`${architecture}.context_length`]: trainedWindow,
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

  const scripted: ScriptedOllama = {
    ...server,
    model,
    answerTier: () => UNSCRIPTED,
    answerProbe: () => UNSCRIPTED,
    answerPlannerTest: () => UNSCRIPTED,
    tierRequests: [],
    requests,
    sentAhead,
    script: (...replies) => void queue.push(...replies),
    reset() {
      queue.length = 0;
      requests.length = 0;
      sentAhead.length = 0;
      scripted.tierRequests.length = 0;
    },
  };
  return scripted;
}

function part(content: string): object {
  return { message: { role: "assistant", content }, done: false };
}

function thought(thinking: string): object {
  return { message: { role: "assistant", content: "", thinking }, done: false };
}

function answer(response: ServerResponse, status: number, ...lines: object[]): void {
  response.writeHead(status, { "content-type": "application/json" });
  response.end(lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
}
