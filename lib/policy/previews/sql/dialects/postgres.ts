import type { Statement } from "../statements";
import { type Dialect, inQuotes, literal } from "./dialect";

const LOCKS = {
  "SHARE UPDATE EXCLUSIVE": "stops neither reads nor writes",
  SHARE: "stops writes",
  "SHARE ROW EXCLUSIVE": "stops writes",
  "ACCESS EXCLUSIVE": "stops reads and writes",
};
type Lock = keyof typeof LOCKS;

/** The forms of ALTER TABLE that take less than the strongest lock. */
const LIGHTER: [RegExp, Lock][] = [
  [
    /^(validate constraint|cluster on|set without cluster|attach partition|(re)?set \()|^alter .* (set statistics|(re)?set \()|^detach partition .* concurrently$/,
    "SHARE UPDATE EXCLUSIVE",
  ],
  [/^add (constraint \S+ )?foreign key|^(en|dis)able (\w+ )?trigger/, "SHARE ROW EXCLUSIVE"],
];

const action = (column: string): string =>
  `CASE ${column} WHEN 'c' THEN 'CASCADE' WHEN 'n' THEN 'SET NULL' WHEN 'd' THEN 'SET DEFAULT' ELSE 'RESTRICT' END`;

/** The relation `c` with its partitions. */
const FAMILY = "(SELECT c.oid UNION SELECT relid FROM pg_partition_tree(c.oid))";

const namesFrom = (relatives: string): string =>
  `(SELECT to_json(array_agg(nspname || '.' || r.relname)) FROM ${relatives}(c.oid) JOIN pg_class r ON r.oid = relid
    JOIN pg_namespace n ON n.oid = r.relnamespace WHERE r.oid <> c.oid)`;

export const postgres: Dialect = {
  quoteName: inQuotes('"'),
  // These settings end with the transaction, so none is left on a pooled connection.
  confine: ({ sql, limitMs }) => [
    `BEGIN READ ONLY; SET LOCAL lock_timeout = 1; SET LOCAL statement_timeout = ${limitMs}`,
    sql,
    "ROLLBACK",
  ],
  call: (login, statements) => ["-XAtqw", ...statements.flatMap((it) => ["-c", it]), ...login],
  server: `SELECT json_build_object('database', current_database(), 'version', version(),
    'hasForeignKeys', current_setting('session_replication_role') <> 'replica')`,
  // A partition's copy of a key would count its rows twice.
  links: `SELECT json_build_object('id', k.oid,
      'schema', cs.nspname, 'name', c.relname, 'column', ca.attname,
      'parentSchema', ps.nspname, 'parent', p.relname, 'parentColumn', pa.attname,
      'onDelete', ${action("k.confdeltype")}, 'onUpdate', ${action("k.confupdtype")})
    FROM pg_constraint k CROSS JOIN generate_series(1, cardinality(k.conkey)) AS place
    JOIN pg_class c ON c.oid = k.conrelid JOIN pg_namespace cs ON cs.oid = c.relnamespace
    JOIN pg_class p ON p.oid = k.confrelid JOIN pg_namespace ps ON ps.oid = p.relnamespace
    JOIN pg_attribute ca ON ca.attrelid = c.oid AND ca.attnum = k.conkey[place]
    JOIN pg_attribute pa ON pa.attrelid = p.oid AND pa.attnum = k.confkey[place]
    WHERE k.contype = 'f' AND NOT (c.relispartition AND k.conparentid <> 0) ORDER BY k.oid, place`,
  table: ({ text }) => `SELECT json_build_object('schema', s.nspname, 'name', c.relname,
      'rows', (SELECT sum(reltuples)::bigint FROM pg_class WHERE oid IN ${FAMILY} AND relkind <> 'p' AND reltuples >= 0),
      'bytes', (SELECT sum(pg_total_relation_size(oid)) FROM pg_class WHERE oid IN ${FAMILY}),
      'key', (SELECT to_json(array_agg(attname)) FROM pg_index JOIN pg_attribute ON attrelid = indrelid
        WHERE indrelid = c.oid AND indisprimary AND attnum = ANY (indkey)),
      'firesOn', concat_ws(' ',
        (SELECT string_agg(substring(pg_get_triggerdef(oid) FROM ' (?:BEFORE|AFTER|INSTEAD OF) (.*?) ON '), ' ')
          FROM pg_trigger WHERE tgrelid IN ${FAMILY} AND NOT tgisinternal AND tgenabled <> 'D'),
        (SELECT string_agg(CASE ev_type WHEN '2' THEN 'update' WHEN '4' THEN 'delete' END, ' ')
          FROM pg_rewrite WHERE ev_class = c.oid)),
      'isFiltered', c.relrowsecurity OR c.relkind = 'v', 'locksOnRead', false,
      'partOf', ${namesFrom("pg_partition_ancestors")}, 'partitions', ${namesFrom("pg_partition_tree")})
    FROM pg_class c JOIN pg_namespace s ON s.oid = c.relnamespace WHERE c.oid = to_regclass(${literal(text)})`,
  size(object, { text }) {
    const name = literal(text);
    if (object === "index")
      return `SELECT json_build_object('bytes', pg_relation_size(oid)) FROM pg_class WHERE oid = to_regclass(${name})`;
    if (object === "database")
      return `SELECT json_build_object('bytes', pg_database_size(oid)) FROM pg_database
        WHERE datname = (parse_ident(${name}))[1]`;
    return `SELECT json_build_object('bytes', coalesce(sum(pg_total_relation_size(c.oid)), 0), 'tables', count(c.oid))
      FROM pg_namespace s LEFT JOIN pg_class c ON c.relnamespace = s.oid AND c.relkind IN ('r', 'm')
      WHERE s.nspname = (parse_ident(${name}))[1] GROUP BY s.oid`;
  },
  estimate: {
    sql: (query) => `EXPLAIN ${query}`,
    read: (plan) => [/ rows=(\d+) /.exec(plan)?.[1]].filter(Boolean).map(Number)[0],
  },
  lock(statement) {
    const taken = locksOf(statement);
    const lock = (Object.keys(LOCKS) as Lock[]).findLast((it) => taken.includes(it));
    return `${lock}, which ${LOCKS[lock ?? "ACCESS EXCLUSIVE"]}`;
  },
};

function locksOf({ does, whole }: Statement): Lock[] {
  if (/^(create|drop) (unique )?index concurrently /.test(whole.outline))
    return ["SHARE UPDATE EXCLUSIVE"];
  if (does === "index") return ["SHARE"];
  if (does !== "alter") return ["ACCESS EXCLUSIVE"];
  const [, changes] = whole.slice(2).after("if", "exists", "only").cutName();
  return changes
    .items()
    .map(({ outline }) => LIGHTER.find(([form]) => form.test(outline))?.[1] ?? "ACCESS EXCLUSIVE");
}
