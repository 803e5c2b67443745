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

/** Prints the figures, and makes the process exit 1 if one misses its target. */
export function report(figures: Figure[]): void {
  for (const { name, value, unit, target } of figures) {
    const holds = target === undefined || value <= target;
    const verdict =
      target === undefined ? "" : ` (at most ${target}: ${holds ? "holds" : "MISSED"})`;
    console.log(`${name}: ${Number(value.toPrecision(3))} ${unit}${verdict}`);
    if (!holds) process.exitCode = 1;
  }
}
