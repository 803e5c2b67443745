import { type Dialect, inQuotes, literal, type Query, type Server } from "./dialect";

const MAY_DELETE = `privilege_type = 'DELETE' AND replace(grantee, '''', '') = current_user()`;

export const mysql: Dialect = {
  quoteName: inQuotes("`"),
  // Under SERIALIZABLE, which can be the server's default, a SELECT locks the rows that it reads.
  confine: (query, server) => [
    "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED, READ ONLY",
    "SET SESSION lock_wait_timeout = 0",
    ...(server ? [timeLimit(query, server)] : []),
    query.sql,
  ],
  call: (login, statements) => [...login, "-e", statements.join(";\n"), "-BNrnf"],
  server: `SELECT json_object('database', database(), 'version', version(),
    'hasForeignKeys', @@foreign_key_checks = 1)`,
  links: `SELECT json_object('id', concat(k.table_schema, '.', k.table_name, '.', k.constraint_name),
      'schema', k.table_schema, 'name', k.table_name, 'column', k.column_name,
      'parentSchema', k.referenced_table_schema, 'parent', k.referenced_table_name,
      'parentColumn', k.referenced_column_name, 'onDelete', r.delete_rule, 'onUpdate', r.update_rule)
    FROM information_schema.key_column_usage k JOIN information_schema.referential_constraints r
      ON r.constraint_schema = k.constraint_schema AND r.constraint_name = k.constraint_name AND r.table_name = k.table_name
    WHERE k.referenced_table_name IS NOT NULL ORDER BY k.ordinal_position`,
  table({ parts }) {
    const [name = "", owner] = parts.map(literal).reverse();
    const is = (schema: string, table: string): string =>
      `${schema} = ${owner ?? "database()"} AND ${table} = ${name}`;
    return `SELECT json_object('schema', table_schema, 'name', table_name,
        'rows', table_rows, 'bytes', data_length + index_length,
        'key', json_extract((SELECT concat('[', group_concat(json_quote(column_name)), ']') FROM information_schema.statistics
          WHERE ${is("table_schema", "table_name")} AND index_name = 'PRIMARY'), '$'),
        'firesOn', (SELECT group_concat(DISTINCT event_manipulation) FROM information_schema.triggers
          WHERE ${is("event_object_schema", "event_object_table")}),
        'isFiltered', table_type = 'VIEW', 'locksOnRead', coalesce(engine, 'InnoDB') <> 'InnoDB',
        'mayHideKeys', NOT EXISTS (SELECT 1 FROM information_schema.user_privileges WHERE ${MAY_DELETE})
          AND NOT EXISTS (SELECT 1 FROM information_schema.schema_privileges p
            WHERE ${MAY_DELETE} AND t.table_schema LIKE p.table_schema))
      FROM information_schema.tables t WHERE ${is("table_schema", "table_name")}`;
  },
  locking(names) {
    const list = [...new Set(names)].map(literal).join(", ");
    return `SELECT json_object('name', table_name) FROM information_schema.tables
      WHERE (table_schema = database() OR lower(table_schema) IN (${list}))
        AND lower(table_name) IN (${list}) AND engine <> 'InnoDB'`;
  },
  size: (object, { parts: [name = ""] }) =>
    object === "index"
      ? undefined
      : `SELECT json_object('bytes', coalesce(sum(data_length + index_length), 0), 'tables', count(table_name))
        FROM information_schema.schemata LEFT JOIN information_schema.tables ON table_schema = schema_name
        WHERE schema_name = ${literal(name)} GROUP BY schema_name`,
  estimate: {
    sql: (query) => `EXPLAIN FORMAT=JSON ${query}`,
    read(plan) {
      const [read, ...others] = plan.matchAll(/"rows(?:_examined_per_scan)?": (\d+)/g);
      const percent = /"filtered": "?([\d.]+)/.exec(plan)?.[1] ?? 100;
      // The plan of a join does not say how many rows of one table it finds.
      return read && others.length === 0
        ? Math.round((Number(read[1]) * Number(percent)) / 100)
        : undefined;
    },
  },
  lock: ({ does }) =>
    does === "alter" || does === "index"
      ? "an exclusive metadata lock, which stops reads and writes for a moment. A change that copies the table stops writes throughout"
      : "an exclusive metadata lock, which stops reads and writes",
};

function timeLimit({ limitMs }: Query, { version }: Server): string {
  return version.includes("MariaDB")
    ? `SET SESSION max_statement_time = ${limitMs / 1000}`
    : `SET SESSION max_execution_time = ${limitMs}`;
}
