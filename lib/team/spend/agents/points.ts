// Finds cost and tokens in an OTLP export of metrics. Every other metric is passed over.
import { BelayError, cleanText, formatNumber, oneLine, sha256 } from "@/lib/base";
import { DOLLAR } from "../money";
import { type Figure, MOST_A_DAY } from "./figures";
import { findTimeFault } from "./series";

const COST = "claude_code.cost.usage";
const TOKENS = "claude_code.token.usage";
const MAX_POINTS = 10_000;
const MAX_NAME = 200;

const TOKEN_FIGURES = new Map<unknown, Figure>([
  ["input", "inputTokens"],
  ["output", "outputTokens"],
  ["cacheRead", "cacheReadTokens"],
  ["cacheCreation", "cacheWriteTokens"],
]);

const IS_CUMULATIVE = new Map<unknown, boolean>([
  [1, false],
  [2, true],
  ["AGGREGATION_TEMPORALITY_DELTA", false],
  ["AGGREGATION_TEMPORALITY_CUMULATIVE", true],
]);

export interface Point {
  /** A digest of the metric and all of its attributes. */
  source: string;
  isCumulative: boolean;
  /** These two are in nanoseconds. The start is 0 where none was sent. */
  start: bigint;
  at: bigint;
  figure: Figure;
  /** Whole nano-dollars or tokens. */
  amount: number;
  /** These three are empty where the agent does not say. */
  person: string;
  model: string;
  session: string;
}

type Fields = Record<string, unknown>;
type Attributes = Map<string, string>;

interface Resource {
  attributes: Attributes;
  digest: string;
}

/** A point that cannot be used gives a fault and spares the others, as no exporter sends them again. */
export function readPoints(body: unknown): { points: Point[]; faults: string[] } {
  const points: Point[] = [];
  const faults: string[] = [];
  if (!isObject(body)) throw notOtlp("The body must be an object.");
  for (const { resource, metric } of findMetrics(body)) {
    const sum = objectAt(metric, "sum");
    if (!isObject(metric.sum)) faults.push(`${metric.name} must be a sum.`);
    for (const fields of listAt(sum, "dataPoints")) {
      const point = readPoint(resource, metric.name === COST, sum, fields);
      if (typeof point === "string") faults.push(`${metric.name}: ${point}`);
      else points.push(point);
      if (points.length + faults.length <= MAX_POINTS) continue;
      const limit = `${formatNumber(MAX_POINTS)} points of cost and tokens`;
      throw new BelayError("too_large", `The batch is over the limit of ${limit}.`);
    }
  }
  return { points, faults };
}

function* findMetrics(body: Fields): Generator<{ resource: Resource; metric: Fields }> {
  for (const exported of listAt(body, "resourceMetrics")) {
    const metrics = listAt(exported, "scopeMetrics")
      .flatMap((scope) => listAt(scope, "metrics"))
      .filter(({ name }) => name === COST || name === TOKENS);
    if (metrics.length === 0) continue;
    const attributes = attributesOf(objectAt(exported, "resource"));
    const resource = { attributes, digest: digestOf(attributes) };
    for (const metric of metrics) yield { resource, metric };
  }
}

/** Returns the point, or what is wrong with it. */
function readPoint(
  resource: Resource,
  isCost: boolean,
  sum: Fields,
  point: Fields,
): Point | string {
  const isCumulative = IS_CUMULATIVE.get(sum.aggregationTemporality);
  if (isCumulative === undefined) return "The temporality must be delta or cumulative.";

  const own = attributesOf(point);
  const figure = isCost ? "nanodollars" : TOKEN_FIGURES.get(own.get("type"));
  if (!figure) return `The type must be one of ${[...TOKEN_FIGURES.keys()].join(", ")}.`;

  const [start, at] = [toTime(point.startTimeUnixNano ?? 0), toTime(point.timeUnixNano)];
  if (start === undefined || at === undefined) return "A time must be whole nanoseconds.";
  const timeFault = findTimeFault(at);
  if (timeFault) return timeFault;

  const unit = isCost ? DOLLAR : 1;
  const value = toNumber(point.asDouble ?? point.asInt);
  if (!(value >= 0 && value * unit <= MOST_A_DAY))
    return `The value must be a number from 0 to ${formatNumber(MOST_A_DAY / unit)}.`;

  const named = (key: string): string => toName(own.get(key) ?? resource.attributes.get(key));
  return {
    source: sha256(`${resource.digest} ${figure} ${digestOf(own)}`),
    isCumulative,
    start,
    at,
    figure,
    amount: Math.round(value * unit),
    // Not `user.id`, which is a random number for each installation.
    person: named("user.email") || named("user.name"),
    model: named("model"),
    session: named("session.id"),
  };
}

/** OTLP writes a 64-bit number as text or as a number. */
function toTime(value: unknown): bigint | undefined {
  const text = textOf(value);
  return /^\d{1,20}$/.test(text) ? BigInt(text) : undefined;
}

function toNumber(value: unknown): number {
  return Number(textOf(value).trim() || NaN);
}

function toName(text: string = ""): string {
  return oneLine(cleanText(text.slice(0, MAX_NAME)));
}

function attributesOf(owner: Fields): Attributes {
  return new Map(
    listAt(owner, "attributes").map((attribute) => {
      const value = objectAt(attribute, "value");
      const parts = value.arrayValue ? listAt(objectAt(value, "arrayValue"), "values") : [value];
      return [textOf(attribute.key), parts.flatMap(Object.values).map(textOf).join(",")];
    }),
  );
}

/** A collector on the way may put attributes in another order. */
function digestOf(attributes: Attributes): string {
  return sha256(JSON.stringify([...attributes].sort(([a], [b]) => (a < b ? -1 : 1))));
}

function textOf(value: unknown): string {
  return value === undefined || typeof value === "object" ? "" : String(value);
}

// By hand, as a schema would list every fault of a huge body before it refused it.
function listAt(owner: Fields, name: string): Fields[] {
  const list = owner[name] ?? [];
  if (Array.isArray(list) && list.every(isObject)) return list;
  throw notOtlp(`${name} must be a list of objects.`);
}

function objectAt(owner: Fields, name: string): Fields {
  const value = owner[name] ?? {};
  if (isObject(value)) return value;
  throw notOtlp(`${name} must be an object.`);
}

function isObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function notOtlp(why: string): BelayError {
  return new BelayError("invalid", `This is not an OTLP export of metrics. ${why}`);
}
