// Time limits, second tries and the words for each way in which a hosted call can fail.
import { setTimeout } from "node:timers/promises";
import { BelayError, formatDuration, isBelayError, systemCode } from "@/lib/base";
import { cancelled } from "../call";
import { HttpError, reasonOf } from "../client";
import { unbilled } from "../unbilled";
import type { Endpoint } from "./types";

/** The provider is busy or broken, did no work, and advises trying again. */
const PASSING = [429, 500, 502, 503, 529];
/** A proxy gave up waiting, and the model may have gone on. */
const TIMED_OUT = [504, 524];
const RETRY_WAITS_MS = [1000, 4000];
const LONGEST_WAIT_MS = 30_000;
/** Faults of looking up the name, of connecting and of the TLS handshake. */
const NEVER_SENT =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT|EPROTO)$|CERT|^UNABLE_TO_VERIFY|^ERR_SSL_.*(VERSION|LENGTH|HANDSHAKE)/;

/** How undici words a tunnel that a proxy would not open. */
const PROXY_REFUSED = /^Proxy (response|Authentication)/;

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

/** Repeats `work` only while it is turned away unbilled. Every failure is a `BelayError`. */
export async function attempt<Result>(
  endpoint: Endpoint,
  stop: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  for (let tries = 0; ; tries++) {
    const limit = AbortSignal.timeout(endpoint.timeoutMs);
    try {
      return await work(AbortSignal.any([limit, ...(stop ? [stop] : [])]));
    } catch (error) {
      if (stop?.aborted) throw cancelled();
      if (limit.aborted) {
        const message = `${endpoint.model} did not answer within ${formatDuration(endpoint.timeoutMs)}. Allow it longer in Settings, under Limits.`;
        throw new BelayError("unavailable", message);
      }
      const waitMs = waitBeforeRetry(error, tries);
      if (waitMs === undefined) throw explain(error, endpoint);
      await setTimeout(waitMs, undefined, { signal: stop }).catch(() => {
        throw explain(error, endpoint);
      });
    }
  }
}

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
    const failure = new BelayError("unavailable", message);
    return TIMED_OUT.includes(status) ? failure : unbilled(failure);
  }
  const isProxy = isBelayError(cause) || PROXY_REFUSED.test(reason);
  const remedy = isProxy ? "Check the proxy's settings." : "Check the address and the network.";
  const failure = new BelayError(
    "unavailable",
    `The call to ${host} failed (${reason}). ${remedy}`,
  );
  const wasConnecting = (cause as NodeJS.ErrnoException | undefined)?.syscall === "connect";
  const wasNotSent = isProxy || wasConnecting || NEVER_SENT.test(systemCode(cause) ?? "");
  return wasNotSent ? unbilled(failure) : failure;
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
