// Copies every row between SQLite and PostgreSQL, each migrated to the same point. It goes past
// Prisma, whose client knows only the newest schema.
import type Database from "libsql";
import type pg from "pg";
import { BelayError } from "@/lib/base";

interface Table {
  name: string;
  /** With the types that SQLite declares. */
  columns: { name: string; type: string }[];
  /** Whether it numbers its own rows. */
  counts: boolean;
}

/** Some rows hold a whole prompt or a command's output. */
const BATCH = 200;

/** Into empty tables, inside the caller's transaction. Returns the number of rows. */
export async function copyToPostgres(from: Database.Database, to: pg.Client): Promise<number> {
  let total = 0;
  for (const table of listTables(from)) {
    // As bytes, since the driver stops reading text at a NUL.
    const fields = table.columns.map(({ name, type }) =>
      type === "REAL" ? `"${name}"` : `CAST("${name}" AS BLOB)`,
    );
    const select = from
      .prepare(
        `SELECT rowid, ${fields} FROM "${table.name}" WHERE rowid > ? ORDER BY 1 LIMIT ${BATCH}`,
      )
      .raw();
    const next = (after: unknown): unknown[][] => select.all([after]) as unknown[][];

    for (let rows = next(-1); rows.length > 0; rows = next(rows.at(-1)?.[0])) {
      let place = 0;
      const tuples = rows.map(() => `(${fields.map(() => `$${++place}`)})`);
      const values = rows.flatMap((row) => row.slice(1).map(decode));
      await to.query(`${insertInto(table)} VALUES ${tuples}`, values);
    }
    total += await requireSameCount(from, to, table);
    if (!table.counts) continue;
    const [last] = from
      .prepare("SELECT seq FROM sqlite_sequence WHERE name = ?")
      .pluck()
      .all([table.name]);
    if (last) await to.query(`SELECT setval(${sequenceOf(table)}, $1)`, [last]);
  }
  return total;
}

/** Into empty tables. The caller holds a transaction on each side. */
export async function copyToSqlite(from: pg.Client, to: Database.Database): Promise<void> {
  for (const table of listTables(to)) {
    const insert = to.prepare(`${insertInto(table)} VALUES (${table.columns.map(() => "?")})`);
    const fields = table.columns.map(({ name, type }) => asInSqlite(`"${name}"`, type));
    await from.query(`DECLARE batch CURSOR FOR SELECT ${fields} FROM "${table.name}"`);
    const next = async (): Promise<unknown[][]> =>
      (await from.query({ text: `FETCH ${BATCH} FROM batch`, rowMode: "array" })).rows;

    for (let rows = await next(); rows.length > 0; rows = await next())
      for (const row of rows) insert.run(row);
    await from.query("CLOSE batch");
    if (!table.counts) continue;
    const { rows } = await from.query(
      `SELECT pg_sequence_last_value(${sequenceOf(table)}) AS last`,
    );
    to.prepare("DELETE FROM sqlite_sequence WHERE name = ?").run([table.name]);
    to.prepare("INSERT INTO sqlite_sequence VALUES (?, CAST(? AS INTEGER))").run([
      table.name,
      rows[0].last ?? 0,
    ]);
  }
}

/** Each after those that it points at. Within a table, rows point only at earlier ones. */
function listTables(sqlite: Database.Database): Table[] {
  const all = <Row>(sql: string, ...values: string[]): Row[] =>
    sqlite.prepare(sql).all(values) as Row[];
  const found = all<{ name: string }>(
    "SELECT name FROM sqlite_master WHERE type = 'table' AND name GLOB '[A-Z]*'",
  );
  const tables = new Map<string, Table>();
  function add({ name }: { name: string }): void {
    if (tables.has(name)) return;
    for (const { table } of all<{ table: string }>(
      "SELECT * FROM pragma_foreign_key_list(?)",
      name,
    ))
      if (table !== name) found.filter((it) => it.name === table).forEach(add);
    const columns = all<Table["columns"][number]>(
      "SELECT name, type FROM pragma_table_info(?)",
      name,
    );
    const counts = columns.some((it) => it.name === "id" && it.type === "INTEGER");
    tables.set(name, { name, columns, counts });
  }
  found.forEach(add);
  return [...tables.values()];
}

function insertInto({ name, columns }: Table): string {
  return `INSERT INTO "${name}" (${columns.map((column) => `"${column.name}"`)})`;
}

function sequenceOf({ name }: Table): string {
  return `pg_get_serial_sequence('"${name}"', 'id')::regclass`;
}

function decode(value: unknown): unknown {
  if (value === null || typeof value === "number") return value;
  return Buffer.from(value as ArrayBuffer)
    .toString()
    .replaceAll("\0", "\uFFFD");
}

/** SQLite compares times as text, so they are spelled as Prisma spells them. */
function asInSqlite(column: string, type: string): string {
  if (type === "DATETIME") return `to_char(${column}, 'YYYY-MM-DD"T"HH24:MI:SS.MS"+00:00"')`;
  if (type === "BOOLEAN") return `${column}::int::text`;
  return type === "REAL" ? column : `${column}::text`;
}

async function requireSameCount(
  sqlite: Database.Database,
  postgres: pg.Client,
  { name }: Table,
): Promise<number> {
  const count = `SELECT count(*) AS rows FROM "${name}"`;
  const [had] = sqlite.prepare(count).pluck().all();
  const has = Number((await postgres.query(count)).rows[0].rows);
  if (has === had) return has;
  throw new BelayError(
    "unavailable",
    `Only ${has} of ${had} rows of ${name} arrived, so nothing was copied.`,
  );
}
