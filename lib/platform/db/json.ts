// JSON is parsed on its way out of the database. A schema for it is a stored format: it must accept
// whatever any release wrote, so it checks shapes, not ranges, and gains only optional fields.
import { z } from "zod";
import { BelayError } from "@/lib/base";
import type { Prisma } from "./generated/client";

/** For a figure that can come out as NaN or infinite, both of which JSON writes as null. */
export const storedFigure = z.union([z.number(), z.null().transform(() => NaN)]);

/** `what` names the value for the user, as in "Step.result of row 7". */
export function damaged(what: string, fault: string): BelayError {
  const remedy = "Belay has not changed it. Restore the database from a backup.";
  return new BelayError("unavailable", `The stored ${what} is damaged (${fault}). ${remedy}`);
}

export function parseStored<Value>(schema: z.ZodType<Value>, value: unknown, what: string): Value {
  const { success, data, error } = schema.safeParse(value);
  if (success) return data;
  const [issue] = error.issues;
  throw damaged(what, `at ${issue?.path.join(".") || "its top"}: ${issue?.message}`);
}

/** Makes the one function through which a `Json` column is read from its row. */
export function jsonColumn<Column extends string, Value>(
  table: Prisma.ModelName,
  column: Column,
  schema: z.ZodType<Value>,
): (row: Record<Column, unknown> & ({ id: number } | { key: string })) => Value {
  return (row) =>
    parseStored(schema, row[column], `${table}.${column} of row ${"id" in row ? row.id : row.key}`);
}
