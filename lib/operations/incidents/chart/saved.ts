// A chart's data. Stored with its incident, so only add to it.
import { z } from "zod";
import { jsonColumn } from "@/lib/platform/db";

/** Milliseconds since 1970, and the value. Null is a gap. */
const point = z.tuple([z.number(), z.number().nullable()]);
const series = z.object({ name: z.string(), points: z.array(point) });

const chart = z.object({
  /** The query, or the host's name. */
  source: z.string(),
  unit: z.literal("%").optional(),
  fromMs: z.number(),
  toMs: z.number(),
  series: z.array(series),
  /** Why there is nothing, or nothing newer, or not all. */
  problem: z.string().optional(),
});

export const chartOf = jsonColumn("Incident", "chart", chart.nullable());

export type Point = z.output<typeof point>;
export type Series = z.output<typeof series>;
export type Chart = z.output<typeof chart>;
