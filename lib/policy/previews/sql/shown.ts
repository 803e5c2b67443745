import { z } from "zod";

const count = z.object({
  rows: z.int(),
  basis: z
    .enum(["counted", "estimated", "at_least"])
    .describe("`estimated` is the server's guess. With `at_least`, a count was cut short."),
});

const tableChange = z.object({
  table: z.string(),
  change: z
    .enum(["delete", "update", "block", "none"])
    .describe("`block`: these rows refer to those that would go, so it will fail."),
  count: count.optional().describe("Missing if it could be neither counted nor estimated."),
  total: count.optional().describe("All rows of the statement's own table."),
});

const statement = z.object({
  does: z.enum(["delete", "update", "truncate", "drop", "alter", "index"]),
  object: z.enum(["table", "index", "schema", "database"]),
  name: z.string(),
  tables: z.array(tableChange).describe("Its own table, and then those that foreign keys lead to."),
  droppedColumns: z.array(z.object({ name: z.string(), values: count.optional() })),
  bytes: z.number().optional(),
  tableCount: z.int().optional().describe("In a schema or database."),
  lock: z.string().optional(),
});

export const sqlShown = z
  .object({
    places: z.array(z.string()).describe("Each database, with its server if that is another one."),
    statements: z.array(statement),
    gaps: z.array(z.string()).describe("Why it may change more."),
    isRising: z
      .boolean()
      .describe("A count grew after an approval, so this one covers a tenth more."),
  })
  .describe("For SQL that a person is asked about: the rows that it would change.");

export type SqlPreview = z.output<typeof sqlShown>;
export type ShownStatement = z.output<typeof statement>;
export type TableChange = z.output<typeof tableChange>;
export type Count = z.output<typeof count>;
