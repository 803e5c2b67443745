import { readFileSync } from "node:fs";

export interface Figure {
  name: string;
  value: number;
  unit: string;
  /** The most that it may be. A figure without one is only reported. */
  target?: number;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}

/** The least value that `share` of them do not exceed. */
export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN;
}

/** In milliseconds. */
export async function timed(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** The most that a running process has had resident. */
export function peakMegabytes(pid: number | undefined): number {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  return (Number(/VmHWM:\s+(\d+)/.exec(status)?.[1]) * 1024) / 1e6;
}

/** Prints the figures, and makes the process exit 1 if one misses its target. */
export function report(figures: Figure[]): void {
  for (const { name, value, unit, target } of figures) {
    const holds = target === undefined || value <= target;
    const verdict =
      target === undefined ? "" : ` (at most ${rounded(target)}: ${holds ? "holds" : "MISSED"})`;
    console.log(`${name}: ${rounded(value)} ${unit}${verdict}`);
    if (!holds) process.exitCode = 1;
  }
}

function rounded(value: number): number {
  return Number(value.toPrecision(3));
}
