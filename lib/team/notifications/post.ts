// One try at a receiver. The URL is a secret, and both Node's errors and error pages quote it, so
// a failure is put in Belay's own words.
import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { formatDuration, HOUR_MS, systemCode } from "@/lib/base";

export interface Post {
  url: string;
  body: string;
  headers?: Record<string, string>;
}

export interface Failure {
  error: string;
  /** How long the receiver asked to be left alone. */
  retryAfterMs?: number;
}

const MAX_ANSWER_BYTES = 1024;
const MAX_RETRY_AFTER_MS = HOUR_MS;
/** Slack explains a refusal in one word, such as `channel_is_archived`. */
const ERROR_WORD = /^[a-z_]{1,60}$/;

const CAUSES: Record<string, string> = {
  ECONNREFUSED: "The receiver refused the connection",
  ECONNRESET: "The receiver closed the connection",
  ENOTFOUND: "The URL's host name is not known",
};

/** Returns null if the receiver took it. */
export async function post(
  what: Post,
  timeLimitMs: number,
  stopping: AbortSignal,
): Promise<Failure | null> {
  const timeLimit = AbortSignal.timeout(timeLimitMs);
  let response: IncomingMessage | undefined;
  try {
    response = await send(what, AbortSignal.any([timeLimit, stopping]));
    return await judge(response, what.url);
  } catch (error) {
    if (timeLimit.aborted) return { error: `No answer within ${formatDuration(timeLimitMs)}.` };
    const code = systemCode(error) ?? "no code";
    return { error: `${CAUSES[code] ?? "The request failed"} (${code}).` };
  } finally {
    response?.destroy();
  }
}

function send({ url, body, headers }: Post, signal: AbortSignal): Promise<IncomingMessage> {
  const request = url.startsWith("https:") ? httpsRequest : httpRequest;
  const all = { "content-type": "application/json", "user-agent": "Belay", ...headers };
  return new Promise((resolve, reject) => {
    request(url, { method: "POST", headers: all, signal, agent: false }, resolve)
      .on("error", reject)
      // Node ends a request that is answered with an upgrade without a response or an error.
      .on("close", () => reject(new Error("Closed.")))
      .end(body);
  });
}

async function judge(response: IncomingMessage, url: string): Promise<Failure | null> {
  const { statusCode: status = 0, headers } = response;
  if (status >= 200 && status < 300) return null;
  if (status >= 300 && status < 400) {
    return {
      error: `The receiver answered ${status}, a redirect. Belay follows none: check the URL.`,
    };
  }
  const answer = await readStart(response).catch(() => "");
  const word = ERROR_WORD.test(answer) && !url.includes(answer) ? ` (${answer})` : "";
  return {
    error: `The receiver answered ${status}${word}.`,
    retryAfterMs: parseRetryAfter(headers["retry-after"]),
  };
}

async function readStart(response: IncomingMessage): Promise<string> {
  let text = "";
  for await (const chunk of response.setEncoding("latin1")) {
    text += chunk;
    if (text.length > MAX_ANSWER_BYTES) break;
  }
  return text.trim();
}

/** Seconds, or a date. */
function parseRetryAfter(header: string = ""): number | undefined {
  const ms = /^\d+(\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return ms > 0 ? Math.min(ms, MAX_RETRY_AFTER_MS) : undefined;
}
