// Days are "2026-12-24" and months "2026-12", on the wall clocks of the team's time zone.
import { HOUR_MS, MINUTE_MS } from "@/lib/base";
import { wallClock } from "@/lib/engine/rules";

const QUARTER_HOUR_MS = 15 * MINUTE_MS;
/** No zone is further ahead of UTC. */
const EARLIEST_ZONE_MS = 14 * HOUR_MS;
const MONTH_NAME = new Intl.DateTimeFormat("en", {
  month: "long",
  year: "numeric",
  timeZone: "UTC",
});

export function dayOf(at: Date, timeZone: string): string {
  return wallClock(timeZone, at.getTime()).slice(0, 10);
}

export function monthOf(at: Date, timeZone: string): string {
  return dayOf(at, timeZone).slice(0, 7);
}

export function isMonth(text: unknown): text is string {
  return typeof text === "string" && /^2\d{3}-(0[1-9]|1[0-2])$/.test(text);
}

export function addMonths(month: string, count: number): string {
  const first = new Date(month);
  first.setUTCMonth(first.getUTCMonth() + count);
  return first.toISOString().slice(0, 7);
}

export function daysOf(month: string): string[] {
  const length = new Date(Date.parse(addMonths(month, 1)) - 1).getUTCDate();
  return Array.from({ length }, (_, index) => `${month}-${String(index + 1).padStart(2, "0")}`);
}

/** Found by walking the clock, since daylight saving can skip the midnight that begins a month. */
export function startOf(month: string, timeZone: string): Date {
  let ms = Date.parse(month) - EARLIEST_ZONE_MS;
  while (monthOf(new Date(ms), timeZone) < month) ms += QUARTER_HOUR_MS;
  return new Date(ms);
}

/** "December 2026". */
export function nameMonth(month: string): string {
  return MONTH_NAME.format(new Date(month));
}
