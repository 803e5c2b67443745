// Stands in for Anthropic's API and for an OpenAI-compatible one, on loopback.
import type { IncomingHttpHeaders } from "node:http";
import { json as readJson } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { serveLoopback } from "./loopback";

type HostedReply =
  | {
      json: unknown;
      stop?: "refusal" | "cut";
      /** By default, a token for every three bytes. */
      usage?: { input: number; output: number };
      delayMs?: number;
      /** As an OpenAI-compatible server gives them. */
      logprobs?: unknown[];
    }
  | { status: number; error?: string; headers?: Record<string, string> }
  /** Answers 200 with this body as it is. */
  | { raw: string }
  | { hang: true };

export interface HostedRequest {
  path: string;
  headers: IncomingHttpHeaders;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests read what they expect
  body: any;
}

export type ScriptedHosted = Awaited<ReturnType<typeof startScriptedHosted>>;

export async function startScriptedHosted() {
  const queue: HostedReply[] = [];
  const requests: HostedRequest[] = [];
  const hosted = {
    requests,
    /** What it says of its models. */
    listed: [] as object[],
    script: (...replies: HostedReply[]) => void queue.push(...replies),
    /** Answers when nothing is scripted. */
    otherwise: (_request: HostedRequest): HostedReply | Promise<HostedReply> => {
      void _request;
      return { status: 501, error: "no reply is scripted" };
    },
  };

  const server = await serveLoopback(async (incoming, response) => {
    if (incoming.method === "GET") return response.end(JSON.stringify({ data: hosted.listed }));
    const body = await readJson(incoming).catch(() => undefined);
    if (body === undefined) return;
    const request = { path: incoming.url ?? "", headers: incoming.headers, body };
    requests.push(request);
    const reply = queue.shift() ?? (await hosted.otherwise(request));
    if ("hang" in reply) return;
    if ("raw" in reply) return response.end(reply.raw);

    const answer = (status: number, json: object, headers = {}) =>
      response
        .writeHead(status, { "content-type": "application/json", ...headers })
        .end(JSON.stringify(json));
    if ("status" in reply) {
      const error = { type: "api_error", message: reply.error ?? "scripted failure" };
      return answer(reply.status, { type: "error", error }, reply.headers);
    }
    await setTimeout(reply.delayMs ?? 0);
    const text = JSON.stringify(reply.json);
    const tokensOf = (it: string) => Math.ceil(Buffer.byteLength(it) / 3);
    const usage = reply.usage ?? { input: tokensOf(JSON.stringify(body)), output: tokensOf(text) };
    const write = request.path.endsWith("/messages") ? asMessage : asCompletion;
    answer(200, write(text, usage, reply.stop, reply.logprobs));
  });
  return Object.assign(hosted, server);
}

type Usage = { input: number; output: number };

function asMessage(text: string, { input, output }: Usage, stop?: "refusal" | "cut") {
  return {
    ...{ id: "msg_1", type: "message", role: "assistant", content: [{ type: "text", text }] },
    stop_reason: stop === "cut" ? "max_tokens" : (stop ?? "end_turn"),
    usage: {
      input_tokens: input - 1,
      cache_read_input_tokens: 1,
      cache_creation_input_tokens: null,
      output_tokens: output,
    },
  };
}

function asCompletion(
  content: string,
  { input, output }: Usage,
  stop?: "refusal" | "cut",
  odds?: unknown[],
) {
  const message = stop === "refusal" ? { content: null, refusal: "No." } : { content };
  return {
    choices: [
      {
        message,
        finish_reason: stop === "cut" ? "length" : "stop",
        logprobs: odds && { content: odds },
      },
    ],
    usage: { prompt_tokens: input, completion_tokens: output },
  };
}
