// Thins a chart's points, and puts them into words.
import type { Point, Series } from "./saved";

const MOST_POINTS = 300;

/** The distance between points. */
export function stepMsOf(fromMs: number, toMs: number, leastMs: number): number {
  return Math.max(leastMs, Math.ceil((toMs - fromMs) / MOST_POINTS / 1000) * 1000);
}

/**
 * The highest point of each step, so that a spike stays, and the newest of all. A longer silence
 * becomes a gap.
 */
export function thin(points: Point[], stepMs: number): Point[] {
  const thinned: Point[] = [];
  for (const [at, value] of points) {
    if (value === null) continue;
    const last = thinned.at(-1);
    if (last && Math.floor(last[0] / stepMs) === Math.floor(at / stepMs)) {
      if (value >= (last[1] ?? value)) thinned[thinned.length - 1] = [at, value];
      continue;
    }
    if (last && at - last[0] > 3 * stepMs) thinned.push([last[0] + stepMs, null]);
    thinned.push([at, value]);
  }
  const newest = points.findLast(([, value]) => value !== null);
  return newest && newest[0] !== thinned.at(-1)?.[0] ? [...thinned, newest] : thinned;
}

export function formatValue(value: number, unit: string = ""): string {
  const format = { notation: "compact", maximumSignificantDigits: 3 } as const;
  return value.toLocaleString("en", format) + unit;
}

export function describeSeries({ name, points }: Series, unit?: string): string {
  const values = points.flatMap(([, value]) => value ?? []);
  const [first, last, lowest, highest] = [
    values[0] ?? NaN,
    values.at(-1) ?? NaN,
    Math.min(...values),
    Math.max(...values),
  ].map((value) => formatValue(value, unit));
  return `${name}: first ${first}, last ${last}, lowest ${lowest}, highest ${highest}`;
}
