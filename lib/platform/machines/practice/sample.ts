import { DAY_MS } from "@/lib/base";

/** A file of the practice host. */
export interface SampleFile {
  path: string;
  content: string | Buffer;
  /** Mostly on half days, so that nothing sits on the edge of a rule counted in days. */
  ageDays: number;
}

export const PRODUCTS = [
  "canvas-tote",
  "enamel-mug",
  "wool-blanket",
  "desk-lamp",
  "linen-apron",
  "steel-bottle",
  "dotted-notebook",
  "beeswax-candle",
];

/** A well-mixed number below `limit`, the same for the same seed. */
export function scatter(seed: number, limit: number): number {
  const mixed = Math.imul(seed + 1, 0x9e3779b1);
  return (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 8) % limit;
}

export function pick(choices: string[], seed: number): string {
  return choices[scatter(seed, choices.length)] ?? "";
}

export function lines(count: number, line: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");
}

/** "2026-03-14". */
export function dateAt(now: number, ageDays: number): string {
  return new Date(now - ageDays * DAY_MS).toISOString().slice(0, 10);
}
