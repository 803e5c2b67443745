import type { Estimate } from "../results";

const Z = 1.96;
/** Student's t for 1 to 10 degrees of freedom. Beyond them it is close to Z + 2.7 / degrees. */
const T = [12.71, 4.3, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23];

export function exactly(value: number): Estimate {
  return { value, low: value, high: value };
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: number[]): number {
  return sum(values) / values.length;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return mean(sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1));
}

/** Wilson's interval, which stays honest for few trials and for none or all of them. */
export function rateOf(hits: number, trials: number): Estimate {
  const value = hits / trials;
  const weight = Z ** 2 / trials;
  const centre = (value + weight / 2) / (1 + weight);
  const reach = (Z * Math.sqrt((value * (1 - value) + weight / 4) / trials)) / (1 + weight);
  return { value, low: Math.max(0, centre - reach), high: Math.min(1, centre + reach) };
}

/** Of amounts that cannot be negative. A single one has no interval. */
export function meanOf(values: number[]): Estimate {
  const [value, degrees] = [mean(values), values.length - 1];
  if (degrees < 1) return exactly(value);
  const variance = sum(values.map((it) => (it - value) ** 2)) / degrees;
  const reach = (T[degrees - 1] ?? Z + 2.7 / degrees) * Math.sqrt(variance / values.length);
  return { value, low: Math.max(0, value - reach), high: value + reach };
}

/** The chance of a split at least this uneven, if each case were as likely to flip either way. */
export function signTest(better: number, worse: number): number {
  const flips = better + worse;
  let [tail, ways] = [0, 1];
  for (let few = 0; few <= Math.min(better, worse); few += 1) {
    tail += ways / 2 ** flips;
    ways *= (flips - few) / (few + 1);
  }
  return Math.min(1, 2 * tail);
}
