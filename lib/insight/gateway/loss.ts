// Which text Ollama drops from a prompt that overflows: whole messages first, and then tokens.
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { findSecrets, MASK, maskText, replaceSpans } from "@/lib/engine/secrets";
import { rebuildSplitter, type Split } from "@/lib/platform/models";
import { type Prompt, textOf } from "./prompt";
import type { Upstream } from "./upstream";

export const lostPiece = z.object({ where: z.string(), text: z.string() });
export type LostPiece = z.output<typeof lostPiece>;

export interface Loss {
  window: number;
  trainedWindow: number;
  tokens: number;
  /** With secrets masked. */
  lost: LostPiece[];
  /** False where the count, or an edge of the lost text, is an estimate. */
  isExact: boolean;
}

interface Reader {
  split: Split | undefined;
  startTokens: number;
  /** Ollama keeps this many at the start. */
  keptTokens: number;
  trainedWindow: number;
  /** From 0.30 Ollama cuts to about half the window, and not to all of it. */
  cutsToHalf: boolean;
}

const USUAL_KEPT_TOKENS = 4;
const USUAL_BYTES_A_TOKEN = 4;
/** Tokenizing blocks the server, and a megabyte takes seconds. */
const MAX_EXACT_LENGTH = 200_000;
const MAX_PIECE_LENGTH = 200_000;

/** Not kept for long, as a tokenizer is large, and a name can come to stand for another model. */
const readers = new LRUCache<string, Reader>({ max: 2, ttl: 5 * 60_000, ttlAutopurge: true });

export async function findLoss(upstream: Upstream, prompt: Prompt): Promise<Loss> {
  const { model, options } = prompt.body;
  const whole = await upstream.render(prompt, false);
  const window = await upstream.findWindow(model);
  if (!window) throw new Error(`${model} was unloaded before its window could be read`);
  const reader = readers.get(model) ?? (await learnReader(upstream, model));
  readers.set(model, reader, { noUpdateTTL: true });

  const rest = await upstream.render(prompt, true);
  const dropped = rest === whole ? [] : await findDropped(upstream, prompt, rest);
  const split = whole.length <= MAX_EXACT_LENGTH ? reader.split : undefined;
  const measure = (text: string): number[] => [
    ...Array<number>(reader.startTokens).fill(0),
    ...(split ? split(text) : guessSplit(text)),
  ];
  const sizes = measure(rest);
  const kept = Number(options?.num_keep ?? reader.keptTokens);
  const excess = sizes.length - (reader.cutsToHalf ? Math.floor(window / 2) : window);
  const cut = sizes.length > window ? [cutTokens(rest, sizes, Math.max(kept, 0), excess)] : [];
  const lost = [...dropped, ...cut];
  return {
    window,
    trainedWindow: reader.trainedWindow,
    tokens: Math.max(rest === whole ? sizes.length : measure(whole).length, window + 1),
    lost,
    isExact: split !== undefined && lost.length > 0 && !(reader.cutsToHalf && cut.length > 0),
  };
}

async function learnReader(upstream: Upstream, model: string): Promise<Reader> {
  const { info, parameters, version } = await upstream.describe(model);
  return {
    split: rebuildSplitter(info),
    startTokens: info["tokenizer.ggml.add_bos_token"] === true ? 1 : 0,
    keptTokens: Number(/^num_keep +(\d+)/m.exec(parameters)?.[1] ?? USUAL_KEPT_TOKENS),
    trainedWindow: Number(info[`${info["general.architecture"]}.context_length`]) || Infinity,
    cutsToHalf: version.localeCompare("0.30", "en", { numeric: true }) >= 0,
  };
}

/** Ollama drops the oldest messages that are not the system's. Its own rendering shows how many. */
async function findDropped(upstream: Upstream, prompt: Prompt, rest: string): Promise<LostPiece[]> {
  const messages = prompt.body.messages ?? [];
  const isKept = (first: number, index: number): boolean =>
    index >= first || messages[index]?.role === "system";
  let [low, high] = [0, messages.length - 1];
  while (low < high) {
    const first = Math.floor((low + high) / 2);
    const body = { ...prompt.body, messages: messages.filter((_, index) => isKept(first, index)) };
    if ((await upstream.render({ ...prompt, body }, false)).length > rest.length) low = first + 1;
    else high = first;
  }
  let room = MAX_PIECE_LENGTH;
  return messages.flatMap(({ role, content, tool_calls: calls }, index) => {
    if (isKept(low, index) || room <= 0) return [];
    const called = Array.isArray(calls) && calls.length > 0 ? JSON.stringify(calls) : "";
    const text = maskText(`${textOf(content)}${called}`.slice(0, room));
    room -= text.length + 1;
    return { where: `Message ${index + 1}, ${role.slice(0, 20)}`, text };
  });
}

function cutTokens(text: string, sizes: number[], first: number, count: number): LostPiece {
  const bytes = Buffer.from(text);
  const offsetOf = (token: number): number => {
    const offset = sizes.slice(0, token).reduce((sum, size) => sum + size, 0);
    return bytes.toString("utf8", 0, offset).length;
  };
  const start = offsetOf(first);
  const end = Math.min(offsetOf(first + count), start + MAX_PIECE_LENGTH);
  return { where: "The start of the prompt", text: maskStretch(text, start, end) };
}

/** Secrets are looked for around the stretch too, as its edge can part one from its label. */
function maskStretch(text: string, start: number, end: number): string {
  const spans = findSecrets(text.slice(0, end + 10_000), [])
    .filter((span) => span.end > start && span.start < end)
    .map((span) => ({ start: Math.max(span.start - start, 0), end: span.end - start }));
  return replaceSpans(text.slice(start, end), spans, () => MASK);
}

function guessSplit(text: string): number[] {
  const count = Math.ceil(Buffer.byteLength(text) / USUAL_BYTES_A_TOKEN);
  return Array<number>(count).fill(USUAL_BYTES_A_TOKEN);
}
