// What differs from one database to the next. Every query here only reads.
import { z } from "zod";
import type { Statement } from "../statements";

/** MySQL and SQLite give 0 and 1 for a truth, and some servers a string for a large number. */
const flag = z.coerce.boolean();
const amount = z.coerce.number().nullable();

export const serverRow = z.object({
  database: z.string().nullable(),
  version: z.string(),
  hasForeignKeys: flag,
});

export const tableRow = z.object({
  schema: z.string(),
  name: z.string(),
  /** From the server's statistics. */
  rows: amount,
  bytes: amount,
  /** The columns of its primary key. */
  key: z.array(z.string()).nullable(),
  /** For each trigger or rule, the changes that fire it, such as `delete update`. */
  firesOn: z.string().nullable(),
  /** A view, or a table with row security: what a SELECT sees may not be what is changed. */
  isFiltered: flag,
  /** Reading it would hold up writers. */
  locksOnRead: flag,
  /** The catalog lists only the keys of tables on which the login has rights. */
  mayHideKeys: flag.optional(),
  /** The partitioned tables above it, and the partitions below it, each with its schema. */
  partOf: z.array(z.string()).nullish(),
  partitions: z.array(z.string()).nullish(),
});

/** One column of a foreign key. The rows of one key come in their order. */
export const linkRow = z.object({
  id: z.coerce.string(),
  ...{ schema: z.string(), name: z.string(), column: z.string() },
  ...{ parentSchema: z.string(), parent: z.string(), parentColumn: z.string() },
  /** Such as `CASCADE` or `SET NULL`. */
  ...{ onDelete: z.string(), onUpdate: z.string() },
});

export const sizeRow = z.object({ bytes: amount, tables: amount.optional() });

export type Server = z.output<typeof serverRow>;
export type Table = z.output<typeof tableRow>;

export interface Query {
  sql: string;
  /** The server gives up after this long. */
  limitMs: number;
}

/** A name in its parts, and as SQL. */
export interface Name {
  parts: string[];
  text: string;
}

/** A query about the catalog gives one JSON object a line. */
export interface Dialect {
  quoteName(name: string): string;
  /** The statements that run a query where it can neither write nor wait for a lock. */
  confine(query: Query, server?: Server): string[];
  /** The client's arguments. It prints bare values, and goes on after an error if it can. */
  call(login: string[], statements: string[], withLocks: boolean): string[];
  /** The error of a database that cannot be read without locks. It is then asked again, with them. */
  needsLocks?: RegExp;
  server: string;
  links: string;
  table(name: Name): string;
  /** Lists the tables, of any of these names, that lock when they are read. */
  locking?(names: string[]): string;
  /** Of an index, schema or database. */
  size(object: Statement["object"], name: Name): string | undefined;
  /** How to get the planner's guess at the rows of a query. */
  estimate?: { sql(query: string): string; read(plan: string): number | undefined };
  /** DROP TABLE sets off foreign keys as a DELETE does. */
  dropsByDeleting?: true;
  /** The lock that a change of schema takes, and whom that stops. */
  lock(statement: Statement): string;
}

export function literal(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

export function inQuotes(mark: string): Dialect["quoteName"] {
  return (name) => mark + name.replaceAll(mark, mark + mark) + mark;
}
