// A study's scores as figures with intervals. The page and the benchmark show the same ones.
import { formatNumber } from "@/lib/base";
import type { Attention } from "@/lib/platform/models";
import { meanOf, rateOf } from "../method/statistics";
import type { Condensing, Estimate, Fact, Study } from "../results";
import { ABSENT, PLANTED, RULES_A_PLACE } from "./planted";

export const PLACE_NAMES = ["Start", "Early", "Middle", "Late", "End"];

const FACT_NAMES: Record<Fact["kind"], string> = {
  constraint: "Constraints",
  path: "Paths and commands",
  number: "Numbers",
};

/** A figure is missing until all of its rules have a score, so none rests on the first few. */
export interface RecallRow {
  places: (Estimate | undefined)[];
  all?: Estimate;
  absent?: Estimate;
}

export function summariseRecall({ places, absent }: Study["lengths"][number]): RecallRow {
  return {
    places: places.map((scores) => meanScore(scores, RULES_A_PLACE)),
    all: meanScore(places.flat(), PLANTED.length),
    absent: meanScore(absent, ABSENT.length),
  };
}

function meanScore(scores: number[], wanted: number): Estimate | undefined {
  if (scores.length < wanted) return undefined;
  const { value, low, high } = meanOf(scores);
  return { value, low, high: Math.min(1, high) };
}

export interface KeptRow {
  name: string;
  total: number;
  extract: Kept;
  /** Missing where packing refused so small a size. */
  packed?: Kept;
}

export type Kept = { count: number; share: Estimate };

/** A row for each kind of fact that the file has. */
export function summariseKept({ facts, packed }: Condensing): KeptRow[] {
  return Object.entries(FACT_NAMES).flatMap(([kind, name]) => {
    const own = facts.filter((it) => it.kind === kind);
    const keptIn = (way: "inExtract" | "inPacked"): Kept => {
      const count = own.filter((it) => it[way]).length;
      return { count, share: rateOf(count, own.length) };
    };
    if (own.length === 0) return [];
    return {
      name,
      total: own.length,
      extract: keptIn("inExtract"),
      packed: packed && keptIn("inPacked"),
    };
  });
}

export function describeAttention(attention: Attention | undefined): string {
  if (!attention) return "Not stated";
  const { kind, heads, keyValueHeads, slidingWindow } = attention;
  const shared = kind === "grouped-query" || kind === "multi-query" ? ` to ${keyValueHeads}` : "";
  const sliding = slidingWindow ? `, sliding window of ${formatNumber(slidingWindow)}` : "";
  return `${kind.charAt(0).toUpperCase()}${kind.slice(1)}, ${heads} heads${shared}${sliding}`;
}
