import type { Ollama } from "ollama";
import { BelayError, formatDuration, formatNumber, isBelayError, systemCode } from "@/lib/base";
import { withoutLogin } from "./address";
import { connectOllama, HttpError, reasonOf } from "./client";

/** A longer timer would fire at once. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

/** Before Ollama 0.30, and since. */
const OVERFLOW = /exceeds the (available )?context|exceed_context_size_error/;

interface Call {
  url: string;
  model: string;
  timeoutMs: number;
  signal?: AbortSignal;
}

/** Runs `work` under a time limit, and turns each way it can fail into a cause and a remedy. */
export async function callModel<T>(call: Call, work: (ollama: Ollama) => Promise<T>): Promise<T> {
  const { url, model, timeoutMs, signal } = call;
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), Math.min(timeoutMs, MAX_TIMEOUT_MS));
  try {
    return await work(
      connectOllama(url, AbortSignal.any([limit.signal, ...(signal ? [signal] : [])])),
    );
  } catch (error) {
    if (isBelayError(error)) throw error;
    if (signal?.aborted) throw cancelled();
    if (limit.signal.aborted) {
      throw new BelayError(
        "unavailable",
        `${model} did not answer within ${formatDuration(timeoutMs)}. Allow it more time, or use a smaller model.`,
      );
    }
    throw explain(error, call);
  } finally {
    clearTimeout(timer);
    // Closing the connection is what stops a model that is still writing.
    limit.abort();
  }
}

export function cancelled(): BelayError {
  return new BelayError("unavailable", "The call to the model was cancelled.");
}

/** Stops waiting, without stopping the work: others may be waiting for it too. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(cancelled());
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    void work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}

export function overflow(model: string, tokens?: number, window?: number): BelayError {
  const size = tokens ? ` of ${formatNumber(tokens)} tokens` : "";
  const room = window ? ` (${formatNumber(window)} tokens)` : "";
  return new BelayError(
    "invalid",
    `The prompt${size} does not fit the window of ${model}${room}, and Belay never lets one be cut. ` +
      "Use a larger window, or shorten the task or the rules.",
  );
}

export function isOverflow(error: unknown): boolean {
  return OVERFLOW.test(reasonOf(error));
}

function explain(error: unknown, { url, model }: Call): BelayError {
  const reason = reasonOf(error);
  if (isOverflow(error)) {
    const figure = (name: string): number => Number(RegExp(`${name}\\W+(\\d+)`).exec(reason)?.[1]);
    return overflow(model, figure("n_prompt_tokens"), figure("n_ctx"));
  }
  const ollama = `Ollama at ${withoutLogin(url)}`;
  const failure = (message: string): BelayError =>
    new BelayError("unavailable", message, { cause: error });
  const status = error instanceof HttpError ? error.status : undefined;
  if (status === 404) {
    return failure(
      `${ollama} does not have the model ${model}. Run \`belay doctor\` to see how to get it.`,
    );
  }
  if (status === 503) return failure(`${ollama} is busy (${reason}). Try again in a moment.`);
  if (status !== undefined && status < 500) {
    return failure(
      `${ollama} refused the request (${reason}). Check that OLLAMA_MODEL names a chat model.`,
    );
  }
  if (systemCode(error) !== undefined) {
    return failure(
      `${ollama} stopped answering (${reason}). Check that it is running, then try again.`,
    );
  }
  return failure(
    `${ollama} failed while running ${model} (${reason}). It may be short of memory: ` +
      "see its log, then try again or use a smaller model or window.",
  );
}
