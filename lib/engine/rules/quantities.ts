import { DAY_MS, HOUR_MS, MINUTE_MS } from "@/lib/base";

const DURATIONS: [RegExp, number][] = [
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(mins?|minutes?)$/, MINUTE_MS],
  [/^(h|hrs?|hours?)$/, HOUR_MS],
  [/^(d|days?)$/, DAY_MS],
  [/^(w|wks?|weeks?)$/, 7 * DAY_MS],
  [/^(mo|months?)$/, 31 * DAY_MS],
  [/^(y|yrs?|years?)$/, 366 * DAY_MS],
];
const SIZE_UNIT = /^(?:b|bytes?|([kmgt])(?:(ib?)|b|(?:ilo|ega|iga|era)bytes?)?)$/;

/** Milliseconds. A bare `m` is refused, as it could mean minutes or months. */
export function parseDuration(text: string): number | undefined {
  const { amount, unit } = split(text);
  const scale = DURATIONS.find(([spelling]) => spelling.test(unit))?.[1];
  return amount === undefined || scale === undefined ? undefined : amount * scale;
}

/** Bytes. `MB` is decimal and `MiB` binary. */
export function parseSize(text: string): number | undefined {
  const { amount, unit } = split(text);
  const match = SIZE_UNIT.exec(unit);
  if (amount === undefined || !match) return undefined;
  const power = match[1] ? "kmgt".indexOf(match[1]) + 1 : 0;
  return Math.round(amount * (match[2] ? 1024 : 1000) ** power);
}

export function parseCount(text: string): number | undefined {
  const { amount, unit } = split(text);
  return unit === "" && amount && Number.isInteger(amount) ? amount : undefined;
}

export function parsePercent(text: string): number | undefined {
  const { amount, unit } = split(text.replace(/%$/, ""));
  return unit === "" && amount && amount <= 100 ? amount : undefined;
}

function split(text: string): { amount?: number; unit: string } {
  const match = /^((?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?)\s*([a-z]*)$/.exec(text.toLowerCase());
  return { amount: match?.[1] ? +match[1].replaceAll(",", "") : undefined, unit: match?.[2] ?? "" };
}
