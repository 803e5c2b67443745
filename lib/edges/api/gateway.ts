// /ollama: passes a client's request to the configured Ollama, and its answer back.
import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { BelayError, isBelayError, MINUTE_MS, systemCode } from "@/lib/base";
import {
  bodyShape,
  findPassage,
  type GatewayReply,
  lacksUsage,
  sendPrompt,
  toReply,
  Upstream,
  UsageReader,
  withoutUsageEvent,
} from "@/lib/insight/gateway";
import type { Context } from "@/lib/platform/context";
import { HttpError, reasonOf } from "@/lib/platform/models";
import type { Caller } from "@/lib/team/auth";
import { recordPassedCall } from "@/lib/team/spend";
import { parseFields, parseJson, readBytes } from "./body";
import { bearerOf, type Gate } from "./gate";
import { type Refusal, refuse } from "./refusal";
import { SENDERS } from "./route";

const MAX_BODY_BYTES = 20_000_000;
const MOST_AT_ONCE = 32;
const LONGEST_MS = 60 * MINUTE_MS;
/** For a client that takes an address and no header. */
const KEY_IN_PATH = /^\/(belay_\w+)/;

interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  path: string;
  caller: Caller;
}

export function createGatewayHandler(
  ctx: Context,
  gate: Gate,
): (request: IncomingMessage, response: ServerResponse, path: string) => Promise<void> {
  const widened = new Map<string, number>();
  let underWay = 0;

  return async (request, response, givenPath) => {
    const path = givenPath.replace(KEY_IN_PATH, "") || "/";
    try {
      const key = KEY_IN_PATH.exec(givenPath)?.[1] ?? bearerOf(request);
      const caller = await gate(key, { roles: SENDERS });
      if (underWay >= MOST_AT_ONCE) {
        const message = `${MOST_AT_ONCE} requests are under way, which is the limit. Try again.`;
        throw new BelayError("unavailable", message);
      }
      underWay += 1;
      await exchange(ctx, widened, { request, response, path, caller }).finally(() => underWay--);
    } catch (error) {
      // Each family of clients reads its own shape.
      const shape = (refusal: Refusal): object => ({
        error: path.startsWith("/v1/") ? refusal : refusal.message,
      });
      refuse(response, explain(ctx, error), shape);
    }
  };
}

async function exchange(
  ctx: Context,
  widened: Map<string, number>,
  { request, response, path, caller }: Exchange,
): Promise<void> {
  const { method = "" } = request;
  const passage = findPassage(method, path);
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(new DOMException("", "TimeoutError")), LONGEST_MS);
  response.once("close", () => response.writableFinished || stop.abort());
  try {
    const bytes = method === "POST" ? await readBytes(request, MAX_BODY_BYTES) : undefined;
    const address = await ctx.models.address();
    const upstream = new Upstream(address, stop.signal);
    if (passage.kind === "lookup" || !bytes) {
      const reply = toReply(await upstream.pass(method, path, bytes?.toString()));
      return await pipeline(reply.body, startAnswer(response, reply));
    }

    const given = parseFields(bodyShape, parseJson(bytes));
    const addsUsage = lacksUsage(path, given);
    const body = addsUsage ? { ...given, stream_options: { include_usage: true } } : given;
    const startedAt = Date.now();
    const reply =
      passage.kind === "prompt"
        ? await sendPrompt({
            ...passage,
            ctx,
            upstream,
            path,
            body,
            keyName: caller.key.name,
            widened,
          })
        : toReply(await upstream.pass(method, path, JSON.stringify(body)));
    const reader = new UsageReader();
    const chunks = reader.watch(reply.body);
    const error = await pipeline(
      addsUsage ? withoutUsageEvent(chunks) : chunks,
      startAnswer(response, reply),
    ).then(
      () => null,
      () => "Stopped early.",
    );
    if (reply.statusCode !== 200) return;

    const ending = { ...reader.usage, durationMs: Date.now() - startedAt, error };
    await recordPassedCall(ctx, { model: body.model, requesterId: caller.id ?? undefined }, ending);
    const later = new Upstream(address, AbortSignal.timeout(LONGEST_MS));
    await reply.afterwards?.(later).catch(console.error);
  } finally {
    clearTimeout(timer);
  }
}

function startAnswer(
  response: ServerResponse,
  { statusCode = 502, headers, warning }: GatewayReply,
): ServerResponse {
  for (const name of ["content-type", "retry-after"])
    if (headers[name]) response.setHeader(name, headers[name]);
  if (warning) response.setHeader("belay-warning", warning);
  // A proxy in front must not hold a stream back.
  return response.writeHead(statusCode, { "x-accel-buffering": "no" });
}

function explain({ models }: Context, error: unknown): unknown {
  if (isBelayError(error)) return error;
  if (!(error instanceof HttpError) && !/^(?:E[A-Z_]+|ABORT_ERR)$/.test(systemCode(error) ?? ""))
    return error;
  // Belay starts its own Ollama again.
  if (systemCode(error) === "ECONNREFUSED") void models.refresh();
  return new BelayError("unavailable", `Ollama did not answer: ${reasonOf(error)}.`);
}
