// Sends a prompt on, and does what the settings say if it does not fit its window.
import type { IncomingMessage } from "node:http";
import { buffer } from "node:stream/consumers";
import { BelayError, formatNumber } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import type { CutKind } from "@/lib/platform/db";
import { HttpError } from "@/lib/platform/models";
import { findLoss, type Loss } from "./loss";
import type { Body, Prompt } from "./prompt";
import { describeLoss, recordCut } from "./record-cut";
import { readGatewaySettings } from "./settings";
import { OVERFLOW, type Upstream } from "./upstream";

/** Room for the answer in a widened window. */
const ANSWER_TOKENS = 512;

interface Call {
  ctx: Context;
  upstream: Upstream;
  path: string;
  body: Body;
  isNative: boolean;
  read(body: Body): Prompt;
  keyName: string;
  /** By `windowKey`. A widened window stays, as each change of it makes Ollama load the model again. */
  widened: Map<string, number>;
}

export interface GatewayReply extends Pick<IncomingMessage, "statusCode" | "headers"> {
  body: AsyncIterable<Buffer> | Buffer[];
  /** For the client's eyes, if its prompt was cut or widened. */
  warning?: string;
  /** A check that need not hold up the answer, and goes on though the client has left. */
  afterwards?(upstream: Upstream): Promise<void>;
}

export function toReply(message: IncomingMessage): GatewayReply {
  return { statusCode: message.statusCode, headers: message.headers, body: message };
}

export async function sendPrompt(call: Call): Promise<GatewayReply> {
  const { ctx, upstream, isNative, read, widened } = call;
  // It has asked to be told of an overflow itself.
  if (isNative && call.body.truncate === false) return send(call, call.body);

  const { onOverflow, widestWindow } = await readGatewaySettings(ctx.db);
  if (!isNative && onOverflow === "warn")
    return {
      ...(await send(call, call.body)),
      afterwards: (later) => warnIfCut({ ...call, upstream: later }),
    };

  const remembered = onOverflow === "widen" ? widened.get(windowKey(call)) : undefined;
  const body = await withWindow(call, remembered && Math.min(remembered, widestWindow));
  const reply = await sendIfFits(call, body);
  if (reply) return reply;

  if (onOverflow === "warn") {
    const warning = `The prompt did not fit its window. See ${ctx.config.publicUrl}/attention/cuts`;
    const afterwards = (later: Upstream): Promise<void> => warn({ ...call, upstream: later });
    return { ...(await send(call, body)), warning, afterwards };
  }
  const loss = await findLoss(upstream, read(body)).catch(reportUnknownLoss);
  const wider = onOverflow === "widen" && loss && (await widen(call, loss, widestWindow));
  if (wider) return wider;
  const limit = onOverflow === "widen" ? " No window that Belay may give it is wide enough." : "";
  throw new BelayError("invalid", await record(call, "refused", loss, limit));
}

async function widen(
  call: Call,
  loss: Loss,
  widestWindow: number,
): Promise<GatewayReply | undefined> {
  const widest = Math.min(widestWindow, loss.trainedWindow);
  if (loss.isExact && loss.tokens > widest) return undefined;
  // An estimated count may be too low, so each miss doubles the window.
  for (let { window } = loss; window < widest;) {
    const needed = Math.max(loss.tokens + ANSWER_TOKENS, window + 1);
    window = Math.min(2 ** Math.ceil(Math.log2(needed)), widest);
    const reply = await sendIfFits(call, await withWindow(call, window));
    if (!reply) continue;
    if (reply.statusCode !== 200) return reply;
    call.widened.set(windowKey(call), window);
    const given = ` Belay widened it to ${formatNumber(window)}.`;
    return { ...reply, warning: await record(call, "widened", loss, given) };
  }
  return undefined;
}

/** With the window that was asked for, so that no other client's is narrowed. */
function windowKey({ body, isNative }: Call): string {
  return `${body.model} ${(isNative && body.options?.num_ctx) || "usual"}`;
}

async function withWindow({ upstream, body, isNative }: Call, window?: number): Promise<Body> {
  if (!window) return body;
  return isNative
    ? { ...body, options: { ...body.options, num_ctx: window } }
    : { ...body, model: await upstream.aliasWithWindow(body.model, window) };
}

async function send({ upstream, path }: Call, body: Body): Promise<GatewayReply> {
  return toReply(await upstream.pass("POST", path, JSON.stringify(body)));
}

async function sendIfFits(call: Call, body: Body): Promise<GatewayReply | undefined> {
  if (!call.isNative) return (await overflows(call, body)) ? undefined : send(call, body);
  const message = await call.upstream.pass(
    "POST",
    call.path,
    JSON.stringify({ ...body, truncate: false }),
  );
  if (message.statusCode !== 400) return toReply(message);
  const refusal = await buffer(message);
  return OVERFLOW.test(refusal.toString()) ? undefined : { ...toReply(message), body: [refusal] };
}

async function overflows({ upstream, read }: Call, body: Body): Promise<boolean> {
  const prompt = read(body);
  try {
    const bytes = Buffer.byteLength(await upstream.render(prompt, false));
    // No token is shorter than a byte.
    if (bytes > 0 && bytes < ((await upstream.findWindow(body.model)) ?? 0)) return false;
    return await upstream.overflows(prompt);
  } catch (error) {
    // Ollama will say the same of the client's own request, in the form that the client expects.
    if (error instanceof HttpError && error.status < 500) return false;
    throw error;
  }
}

async function warnIfCut(call: Call): Promise<void> {
  if (await overflows(call, call.body)) await warn(call);
}

async function warn(call: Call): Promise<void> {
  const loss = await findLoss(call.upstream, call.read(call.body)).catch(reportUnknownLoss);
  await record(call, "warned", loss);
}

function reportUnknownLoss(error: unknown): undefined {
  console.error("The gateway could not work out what a prompt loses.", error);
}

/** Returns what happened, with a link. */
async function record(
  { ctx, body: { model }, keyName }: Call,
  kind: CutKind,
  loss: Loss | undefined,
  more: string = "",
): Promise<string> {
  const message = (loss ? describeLoss(loss) : "A prompt did not fit its window.") + more;
  const id = await recordCut(
    ctx,
    { kind, model, keyName, message },
    loss ?? { lost: [], isExact: false },
  );
  return `${message} See ${ctx.config.publicUrl}/attention/cuts/${id}`;
}
