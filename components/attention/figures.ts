import type { Estimate } from "@/lib/insight/attention";

type Format = (value: number) => string;

export const asScore: Format = (value) => value.toFixed(2);
export const asPercent: Format = (value) => `${Math.round(value * 100)}%`;

/** "0.80 (0.49–0.94)", or the value alone where it has no interval. */
export function withInterval(estimate: Estimate | undefined, format: Format = asScore): string {
  if (!estimate) return "–";
  const { value, low, high } = estimate;
  return low === high ? format(value) : `${format(value)} (${format(low)}–${format(high)})`;
}

/** A colour of the theme, laid on lightly enough for text to stay readable over it. */
export function wash(color: string, strength: number): string {
  return `color-mix(in srgb, var(--${color}) ${Math.round(8 + 24 * strength)}%, var(--surface))`;
}

/** Deeper green the further above the threshold, and deeper red the further below. */
export function heatOf(score: number, threshold: number): string {
  return score >= threshold
    ? wash("good", threshold < 1 ? (score - threshold) / (1 - threshold) : 1)
    : wash("bad", 1 - score / threshold);
}
