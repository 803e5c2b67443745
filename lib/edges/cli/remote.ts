// A running Belay, as the command line reaches it.
import { setTimeout as sleep } from "node:timers/promises";
import { BelayError, type ErrorCode, messageOf, systemCode } from "@/lib/base";
import type { Refusal, RunShape } from "@/lib/edges/api";

const USUAL_SERVER = "http://127.0.0.1:7420";

const ANSWER_MS = 10_000;
const POLL_MS = 500;

/** The address that was given, by the flag or the environment. */
export function findServer(flag: string | undefined): string | undefined {
  return flag?.trim() || process.env.BELAY_URL?.trim() || undefined;
}

export function toOrigin(address: string): string {
  const url = URL.parse(/^\w+:\/\//.test(address) ? address : `http://${address}`);
  if (url && /^https?:$/.test(url.protocol)) return url.origin;
  throw new BelayError("invalid", `"${address}" is not an address. Give one like ${USUAL_SERVER}.`);
}

/** From the environment alone, as every user of a machine can read a command's flags. */
export function requireKey(): string {
  const key = process.env.BELAY_KEY?.trim() ?? "";
  if (/^\w+$/.test(key)) return key;
  throw new BelayError("invalid", "Set BELAY_KEY to a key from Settings or `belay token create`.");
}

export class Remote {
  private readonly origin: string;
  private readonly key = requireKey();

  constructor(
    address: string = USUAL_SERVER,
    private readonly answerMs: number = ANSWER_MS,
  ) {
    this.origin = toOrigin(address);
  }

  get<Answer>(path: string, query: Record<string, string> = {}): Promise<Answer> {
    return this.call(`${path}?${new URLSearchParams(query)}`, { method: "GET" });
  }

  post<Answer>(path: string, body: object = {}): Promise<Answer> {
    return this.call(path, { method: "POST", body: JSON.stringify(body) });
  }

  /** Reads a run again and again, until `isEnough` or the deadline. Gives the last reading. */
  async follow(
    id: number,
    isEnough: (run: RunShape) => boolean,
    deadlineMs: number = Infinity,
  ): Promise<RunShape> {
    for (;;) {
      const run = await this.get<RunShape>(`/runs/${id}`);
      if (isEnough(run) || Date.now() + POLL_MS > deadlineMs) return run;
      await sleep(POLL_MS);
    }
  }

  private call<Answer>(path: string, init: RequestInit): Promise<Answer> {
    // `AbortSignal.timeout` would let the process end unanswered, as `fetch` can miss a closed connection.
    const limit = new AbortController();
    const timer = setTimeout(() => limit.abort(new Error("it took too long")), this.answerMs);
    return this.send<Answer>(path, { ...init, signal: limit.signal }).finally(() =>
      clearTimeout(timer),
    );
  }

  private async send<Answer>(path: string, init: RequestInit): Promise<Answer> {
    const response = await fetch(`${this.origin}/api/v1${path}`, {
      ...init,
      headers: { authorization: `Bearer ${this.key}`, "content-type": "application/json" },
      redirect: "error",
    }).catch((error: Error) => {
      const why = systemCode(error.cause) ?? messageOf(error.cause ?? error);
      throw new BelayError("unavailable", `Belay at ${this.origin} does not answer (${why}).`);
    });
    const answer = (await response.json().catch(() => null)) as { error?: Refusal } | null;
    if (response.ok && answer) return answer as Answer;
    const { code, message } = answer?.error ?? {};
    if (message) throw new BelayError(code as ErrorCode, message);
    const what = `answered with status ${response.status}, and not as Belay does`;
    throw new BelayError("unavailable", `${this.origin} ${what}.`);
  }
}
