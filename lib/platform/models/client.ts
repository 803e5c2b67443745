import http, { type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import https from "node:https";
import { pipeline, Readable } from "node:stream";
import { Ollama } from "ollama";
import { fieldsOf, messageOf, systemCode, tryJson } from "@/lib/base";

const MAX_ERROR_LENGTH = 500;
const MAX_BODY_LENGTH = 1_000_000;

/** The server answered, with a status that is not a success. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly retryAfter?: string | null,
  ) {
    super(message);
  }
}

interface Call {
  method?: string;
  headers?: OutgoingHttpHeaders;
  body?: string | Readable;
  signal: AbortSignal;
}

/**
 * A client whose calls end only by `stop` or `timeoutMs`. The package's own abort does nothing
 * before the first token, and Node's `fetch` gives up on a prompt that takes 300 s to read.
 */
export function connectOllama(url: string, stop: AbortSignal, timeoutMs?: number): Ollama {
  const signal = timeoutMs ? AbortSignal.any([stop, AbortSignal.timeout(timeoutMs)]) : stop;
  const patientFetch: typeof fetch = async (input, init) => {
    const response = await send(String(input), {
      method: init?.method,
      headers: init?.headers as OutgoingHttpHeaders,
      body: init?.body as string | undefined,
      signal,
    });
    return new Response(Readable.toWeb(response) as ReadableStream);
  };
  return new Ollama({ host: url, fetch: patientFetch });
}

/** Gives the answer, whatever its status. */
export function request(url: string, { body, ...options }: Call): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const transport = url.startsWith("https:") ? https : http;
    // No pooling: a kept connection may belong to a server that has since died.
    const sent = transport.request(url, { ...options, agent: false }, resolve);
    sent.on("error", reject);
    if (body instanceof Readable) pipeline(body, sent, (error) => error && reject(error));
    else sent.end(body);
  });
}

export async function send(url: string, call: Call): Promise<IncomingMessage> {
  const response = await request(url, call);
  const status = response.statusCode ?? 0;
  if (status < 300) return response;
  const message = errorText(await readBody(response).catch(() => "")) ?? `HTTP status ${status}`;
  throw new HttpError(status, message, response.headers["retry-after"]);
}

export async function readBody(response: IncomingMessage): Promise<string> {
  let body = "";
  for await (const chunk of response.setEncoding("utf8")) {
    body += chunk;
    if (body.length > MAX_BODY_LENGTH) throw new Error("its answer is over 1 MB");
  }
  return body;
}

function errorText(body: string): string | undefined {
  const { error } = fieldsOf(tryJson(body));
  // A proxy's error page says no more than its status.
  if (error === undefined) return undefined;
  return (typeof error === "string" ? error : JSON.stringify(error)).slice(0, MAX_ERROR_LENGTH);
}

/** The few words that say why a call failed, to go inside a sentence. */
export function reasonOf(error: unknown): string {
  const cause = error instanceof Error && error.cause !== undefined ? error.cause : error;
  if (cause instanceof Error && cause.name === "TimeoutError") return "no answer in time";
  if (systemCode(cause) === "ECONNREFUSED") return "connection refused";
  if (systemCode(cause) === "ECONNRESET") return "the connection broke";
  return (messageOf(cause) || (systemCode(cause) ?? "no reason given")).trim().replace(/\.$/, "");
}
