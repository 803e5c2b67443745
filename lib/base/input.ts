import { z } from "zod";
import { BelayError } from "./errors";
import { formatNumber } from "./text/format";

/** Parses a caller's input, or throws the first complaint. */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  throw new BelayError("invalid", parsed.error.issues[0]?.message ?? "The input is not valid.");
}

/** Typed text: trimmed, with `\n` line ends, and neither empty nor over `limit` characters. */
export function typedText(label: string, limit: number): z.ZodString {
  return z
    .string(`${label} is missing.`)
    .overwrite((text) => text.replace(/\r\n?/g, "\n").trim())
    .min(1, `${label} is empty.`)
    .max(limit, `${label} is over the limit of ${formatNumber(limit)} characters.`)
    .refine((text) => !text.includes("\0"), `${label} holds a NUL character. Remove it.`);
}

export function wholeNumber(label: string, min: number, max: number): z.ZodCoercedNumber {
  const message = `${label} must be a whole number from ${formatNumber(min)} to ${formatNumber(max)}.`;
  return z.coerce.number(message).int(message).min(min, message).max(max, message);
}

/** A field that may be left blank, which gives null. */
export function orBlank<Value>(schema: z.ZodType<Value>): z.ZodType<Value | null> {
  const isBlank = (value: unknown): boolean => typeof value === "string" && value.trim() === "";
  return z.preprocess((value) => (isBlank(value) ? null : value), schema.nullable());
}

export const switchInput = z.stringbool().or(z.boolean()).default(false);

export const rowId = wholeNumber("The id", 1, 2 ** 31 - 1);
