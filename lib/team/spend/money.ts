// Every amount in lib/team/spend is a whole number of nano-dollars, so sums are exact.
import { z } from "zod";

export const DOLLAR = 1_000_000_000;
const DECIMALS = 9;

const IN_DOLLARS = { style: "currency", currency: "USD" } as const;
const TO_THE_CENT = new Intl.NumberFormat("en-US", IN_DOLLARS);
const TO_THREE_DIGITS = new Intl.NumberFormat("en-US", {
  ...IN_DOLLARS,
  maximumSignificantDigits: 3,
});

/** "$1,200.50", and below a dollar as many places as three digits need: "$0.00124". */
export function formatDollars(nanos: number): string {
  const [cents, digits] = [
    TO_THE_CENT.format(nanos / DOLLAR),
    TO_THREE_DIGITS.format(nanos / DOLLAR),
  ];
  return nanos < DOLLAR && digits.length > cents.length ? digits : cents;
}

/** Unrounded and with no sign or separator, for a form or a spreadsheet: "0.00002". */
export function exactDollars(nanos: number | bigint): string {
  const digits = String(nanos).padStart(DECIMALS + 1, "0");
  return `${digits.slice(0, -DECIMALS)}.${digits.slice(-DECIMALS)}`.replace(/\.?0*$/, "");
}

/** A comma only groups thousands: "1,5" is refused, as it would be read ten times too high. */
const AMOUNT = /^\$? ?(?=\.?\d)([1-9]\d{0,2}(?:,\d{3})+|\d*)(?:\.(\d{0,6}))?$/;

/** Typed dollars, such as "15", "$1,200.50" or ".02", as nano-dollars. */
export function dollarsInput(label: string, maxDollars: number): z.ZodType<number> {
  const message =
    `${label} must be from $0 to ${formatDollars(maxDollars * DOLLAR)}, ` +
    "written like 12.50, with at most 6 decimals.";
  return z
    .union([z.string(), z.number()], message)
    .transform((typed) => toNanos(String(typed).trim()))
    .refine((nanos) => nanos <= maxDollars * DOLLAR, message);
}

/** NaN for what is no amount. */
function toNanos(text: string): number {
  const [matched, whole = "", fraction = ""] = AMOUNT.exec(text) ?? [];
  return matched ? Number(whole.replaceAll(",", "") + fraction.padEnd(DECIMALS, "0")) : NaN;
}

const WARNING_PERCENT = 80;

export function isNearCap(spent: number, limit: number): boolean {
  return spent > 0 && spent >= (limit * WARNING_PERCENT) / 100;
}
