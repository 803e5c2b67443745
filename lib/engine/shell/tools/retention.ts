import { HOUR_MS, MINUTE_MS } from "@/lib/base";
import type { Call } from "../context";
import { find } from "../files/locate";
import { showHoles } from "../holes";

/** Months and years are taken at their shortest, so that no more is promised than is kept. */
export const SPAN = {
  second: 1000,
  minute: MINUTE_MS,
  hour: HOUR_MS,
  day: 24 * HOUR_MS,
  week: 7 * 24 * HOUR_MS,
  month: 28 * 24 * HOUR_MS,
  year: 365 * 24 * HOUR_MS,
};

/** Each tool spells its units in its own way: `m` is a month to restic and a minute to systemd. */
type Units = Record<string, number>;

/** The length of a span such as `1y6m`, or undefined if any of it is not understood. */
export function spanMs(text: string | undefined, units: Units): number | undefined {
  const parts = [...(text ?? "").matchAll(/\s*(\d+(?:\.\d+)?)\s*([a-zA-Z]*)/gy)];
  if (parts.map(([all]) => all).join("") !== text || parts.length === 0) return undefined;
  let total = 0;
  for (const [, amount, unit = ""] of parts) {
    const length = Object.entries(units).find(([names]) => names.split("|").includes(unit))?.[1];
    if (length === undefined) return undefined;
    total += Number(amount) * length;
  }
  return total;
}

export function countIn(text?: string): number | undefined {
  return text && /^\d+$/.test(text) ? Number(text) : undefined;
}

export function isRemoteStore(address: string): boolean {
  return /^[^/]*:/.test(address);
}

/** A store as `Retention` names it: a real path, or a remote address as it was written. */
export async function storeAt(call: Call, address: string): Promise<string> {
  const local = address.replace(/^(local:|file:\/\/)/, "");
  const place = isRemoteStore(local) ? undefined : await find(call, local, true);
  return place?.path ?? showHoles(local);
}
