// The one Prometheus that an admin names, and range queries against it.
import { unescape } from "node:querystring";
import { z } from "zod";
import {
  BelayError,
  cleanText,
  isBelayError,
  orBlank,
  parseInput,
  readLimited,
  systemCode,
  typedText,
} from "@/lib/base";
import { maskUntrusted, seal, unseal } from "@/lib/engine/secrets";
import type { Context } from "@/lib/platform/context";
import { recordEvent, type Tx } from "@/lib/platform/db";
import { type Actor, requireRole } from "@/lib/team/auth";
import { readValue, writeValue } from "@/lib/team/settings";
import { describeLabels } from "../alerts/stored";
import type { Point, Series } from "./saved";
import { thin } from "./series";

const TIME_LIMIT_SECONDS = 10;
const MAX_ANSWER_BYTES = 5_000_000;
/** Prometheus gives the value at each instant asked for, and a spike between two is lost. */
const READINGS_A_STEP = 5;

export const queryInput = orBlank(typedText("The query", 2000));

const addressInput = z.object({ address: orBlank(typedText("The address", 2000)) });

const answerSchema = z.union([
  z.object({ status: z.literal("error"), error: z.string() }),
  z.object({
    status: z.literal("success"),
    data: z.object({
      result: z.array(
        z.object({
          metric: z.record(z.string(), z.string()),
          values: z.array(z.tuple([z.number(), z.string()])).default([]),
        }),
      ),
    }),
  }),
]);

type Range = { fromMs: number; toMs: number; stepMs: number };

/** Without its login. */
export async function readPrometheusAddress(db: Tx): Promise<string | null> {
  return (await readValue(db, "prometheus"))?.address ?? null;
}

export async function hasPrometheus(db: Tx): Promise<boolean> {
  return (await readPrometheusAddress(db)) !== null;
}

/** A blank address forgets it. Any other must answer a query before it is kept. */
export async function savePrometheus(ctx: Context, actor: Actor, input: unknown): Promise<void> {
  requireRole(actor, "admin");
  const typed = parseInput(addressInput, input).address;
  const { address = null, login = "" } = typed === null ? {} : parseAddress(typed);
  const now = Date.now();
  if (address) await ask(address, login, "1", { fromMs: now - 1000, toMs: now, stepMs: 1000 });
  await ctx.transact(async (tx) => {
    const sealedLogin = login && seal(login, ctx.config.secret);
    await writeValue(tx, "prometheus", { address, sealedLogin });
    await recordEvent(tx, { type: "settings.prometheus_changed", data: { address }, by: actor });
  });
}

/** Throws a `BelayError` that says what went wrong. */
export async function queryRange(
  { db, config }: Context,
  query: string,
  range: Range,
  signal: AbortSignal,
): Promise<Series[]> {
  const { address, sealedLogin } = (await readValue(db, "prometheus")) ?? {};
  if (!address) throw new BelayError("unavailable", "No Prometheus is named in Settings.");
  return ask(address, sealedLogin ? unseal(sealedLogin, config.secret) : "", query, range, signal);
}

/** Also takes the address of one of its pages, as copied from a browser. */
function parseAddress(typed: string): { address: string; login: string } {
  const url = URL.parse(typed.includes("://") ? typed : `http://${typed}`);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new BelayError("invalid", "The address should look like http://localhost:9090.");
  const path = url.pathname.replace(/(?:\/(?:graph|query|api\/v1.*))?\/*$/, "");
  const login = url.username && `${unescape(url.username)}:${unescape(url.password)}`;
  return { address: url.origin + path, login };
}

async function ask(
  address: string,
  login: string,
  query: string,
  { fromMs, toMs, stepMs }: Range,
  signal?: AbortSignal,
): Promise<Series[]> {
  const seconds = (ms: number): string => `${ms / 1000}`;
  const [start, end, step] = [seconds(fromMs), seconds(toMs), seconds(stepMs / READINGS_A_STEP)];
  const deadline = AbortSignal.timeout(TIME_LIMIT_SECONDS * 1000);
  const failure = (what: string): BelayError =>
    new BelayError("unavailable", `Prometheus at ${address} ${what}`);
  try {
    const response = await fetch(`${address}/api/v1/query_range`, {
      method: "POST",
      body: new URLSearchParams({ query, start, end, step }),
      headers: login ? { authorization: `Basic ${Buffer.from(login).toString("base64")}` } : {},
      redirect: "manual",
      signal: signal ? AbortSignal.any([signal, deadline]) : deadline,
    });
    const body = await readLimited(response, MAX_ANSWER_BYTES);
    if (body === undefined) throw failure("answered more than 5 MB. Narrow the query.");
    const answer = answerSchema.safeParse(await new Response(body).json().catch(() => null)).data;
    if (!answer) throw failure(`answered ${response.status}, and not with a query's result.`);
    if (answer.status === "error") throw failure(`says: ${tidy(answer.error)}`);
    const series = answer.data.result.map(
      ({ metric: { __name__: name = "", ...labels }, values }) => ({
        name: tidy(name + (Object.keys(labels).length > 0 ? describeLabels(labels) : "") || query),
        points: thin(values.map(toPoint), stepMs),
      }),
    );
    return series.filter(({ points }) => points.length > 0);
  } catch (error) {
    if (isBelayError(error)) throw error;
    if (deadline.aborted) throw failure(`gave no answer within ${TIME_LIMIT_SECONDS} seconds.`);
    throw failure(`cannot be reached (${systemCode((error as Error).cause) ?? "no code"}).`);
  }
}

/** A value can be NaN or infinite. */
function toPoint([seconds, value]: [number, string]): Point {
  return [Math.round(seconds * 1000), Number.isFinite(Number(value)) ? Number(value) : null];
}

function tidy(text: string): string {
  return cleanText(maskUntrusted(text).slice(0, 200));
}
