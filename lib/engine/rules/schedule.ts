import { mistake, type Field } from "./fields";

/** Times on the wall clocks of one zone. Each span includes its start and not its end. */
export interface Schedule {
  /** As it was written. */
  text: string;
  zone: string;
  spans: Span[];
}

/** Minutes on the wall clock: since Monday 00:00 if `weekly`, or else since 1970. */
interface Span {
  weekly: boolean;
  from: number;
  to: number;
}

const DAY = 24 * 60;
const WEEK = 7 * DAY;
/** 1970 began on a Thursday. */
const EPOCH_IN_WEEK = 3 * DAY;
const DAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const TIME = String.raw`(\d\d?:\d\d)`;
const MOMENT = String.raw`(\d{4}-\d\d-\d\d)(?: ${TIME})?`;
const DATES = new RegExp(`^${MOMENT}(?: to ${MOMENT})?$`);
const WEEKLY = new RegExp(`^([a-z,-]+)? ?(?:${TIME}-${TIME})?$`);
const EXAMPLES = '"Sat-Sun 02:00-05:00 UTC" or "2026-12-24 to 2027-01-02 Europe/Berlin"';

export function parseSchedule(field: Field): Schedule {
  const words = field.value.split(/\s+/);
  const zone = words.pop() ?? "";
  if (!isZone(zone)) {
    const fix = "End it with UTC or an IANA name such as Europe/Berlin.";
    throw mistake(field, `"${field.value}" has no time zone that Belay knows. ${fix}`);
  }
  const times = words
    .join(" ")
    .toLowerCase()
    .replace(/ ?[-–—] ?/g, "-")
    .replace(/ ?, ?/g, ",");
  const spans = times.split(" or ").flatMap((part) => {
    const found = DATES.test(part) ? datedSpans(part) : weeklySpans(part);
    if (found.length > 0 && found.every(({ from, to }) => from < to)) return found;
    const fix = `Write real days and 24-hour times, the start first, as in ${EXAMPLES}.`;
    throw mistake(field, `"${field.value}" is not clear as a span of time. ${fix}`);
  });
  return { text: field.value, zone, spans };
}

export function isOnSchedule({ zone, spans }: Schedule, nowMs: number): boolean {
  const now = Date.parse(`${wallClock(zone, nowMs).replace(" ", "T")}Z`) / 60_000;
  return spans.some(({ weekly, from, to }) =>
    weekly ? (now + EPOCH_IN_WEEK - from) % WEEK < to - from : from <= now && now < to,
  );
}

/** A format is slow to make, and holds memory that the collector does not count. */
let lastClock: { timeZone: string; format: Intl.DateTimeFormat } | undefined;

/** "2026-12-24 18:05". */
export function wallClock(timeZone: string, nowMs: number): string {
  const options = { timeZone, dateStyle: "short", timeStyle: "short", hourCycle: "h23" } as const;
  // Swedish dates are ISO dates.
  if (lastClock?.timeZone !== timeZone)
    lastClock = { timeZone, format: new Intl.DateTimeFormat("sv-SE", options) };
  return lastClock.format.format(nowMs);
}

/** Abbreviations are refused: `IST` names three zones, and `EST` ignores daylight saving. */
export function isZone(name: string): boolean {
  if (!/^utc$|\//i.test(name)) return false;
  try {
    wallClock(name, 0);
    return true;
  } catch {
    return false;
  }
}

// Whatever is not a real day or time becomes NaN, which no span survives.

function datedSpans(text: string): Span[] {
  const [, first = "", start = "0:00", last = first, end = "24:00"] = DATES.exec(text) ?? [];
  const [from, to] = [midnightOf(first) + minutesOf(start), midnightOf(last) + minutesOf(end)];
  const isLoneMoment = text.includes(":") && !text.includes(" to ");
  return isLoneMoment ? [] : [{ weekly: false, from, to }];
}

function weeklySpans(text: string): Span[] {
  const [matched, days = "mon-sun", start = "0:00", end = "24:00"] = WEEKLY.exec(text) ?? [];
  if (!matched) return [];
  const [from, until] = [minutesOf(start), minutesOf(end)];
  const to = until < from ? until + DAY : until;
  const starts = days.split(",").flatMap(daysOf);
  return starts.map((day) => ({ weekly: true, from: day * DAY + from, to: day * DAY + to }));
}

function daysOf(range: string): number[] {
  const [first = -1, last = first, ...extra] = range
    .split("-")
    .map((name) => DAYS.findIndex((day) => name.length >= 3 && day.startsWith(name)));
  if (first === -1 || last === -1 || extra.length > 0) return [NaN];
  return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, index) => (first + index) % 7);
}

function minutesOf(time: string): number {
  const [hours = NaN, minutes = NaN] = time.split(":").map(Number);
  return minutes < 60 && hours * 60 + minutes <= DAY ? hours * 60 + minutes : NaN;
}

function midnightOf(date: string): number {
  const midnight = new Date(date);
  // Date turns 30 February into 2 March.
  return midnight.getUTCDate() === Number(date.slice(-2)) ? midnight.getTime() / 60_000 : NaN;
}
