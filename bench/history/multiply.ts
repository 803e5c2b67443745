// Copies a database's runs and incidents back through time. Real ones would take days to make.
import Database from "libsql";

const TABLES = "Incident Alert Run Step Change Approval Vote Opinion RuleUse ModelCall Event".split(
  " ",
);
const REFERENCES: Record<string, string> = {
  incidentId: "Incident",
  runId: "Run",
  stepId: "Step",
  approvalId: "Approval",
};
const DATE_FORMATS: Record<string, string> = { day: "%Y-%m-%d", month: "%Y-%m" };

/** Each copy is `gapSeconds` before the next, and the last that much before now. They are spread over the hosts. */
export function multiply(file: string, copies: number, gapSeconds: number, hosts: number): void {
  const connection = new Database(file);
  const rowsOf = (sql: string): unknown[][] => connection.prepare(sql).raw().all() as unknown[][];
  const strides = new Map(
    TABLES.map((table) => [table, rowsOf(`SELECT coalesce(max(rowid), 0) FROM ${table}`)[0]?.[0]]),
  );
  const earlier = (format: string, column: string): string =>
    `strftime('${format}', "${column}", ((n - ${copies} - 1) * ${gapSeconds}) || ' seconds')`;

  function copyOf(table: string, column: string, type: string): string {
    const counted = column === "id" || column === "seq" ? table : REFERENCES[column];
    if (counted) return `"${column}" + n * ${strides.get(counted)}`;
    if (DATE_FORMATS[column]) return earlier(DATE_FORMATS[column], "createdAt");
    return type === "DATETIME" ? earlier("%Y-%m-%dT%H:%M:%f+00:00", column) : `"${column}"`;
  }

  for (const table of TABLES) {
    const columns = rowsOf(`SELECT name, type FROM pragma_table_info('${table}')`) as string[][];
    const values = columns.map(([column = "", type = ""]) => copyOf(table, column, type));
    const ofWork = table === "Event" ? "WHERE coalesce(runId, incidentId) IS NOT NULL" : "";
    connection.exec(`
      WITH RECURSIVE copy(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copy WHERE n < ${copies})
      INSERT INTO ${table} SELECT ${values.join(", ")} FROM copy CROSS JOIN ${table} ${ofWork}`);
  }
  // The first host is the practice host, and the second stands for the hooks.
  connection.exec(`
    UPDATE Run SET hostId = 3 + id % ${hosts} WHERE id > ${strides.get("Run")};
    UPDATE Change SET isProduction = nullif(stepId % 3, 2), environments = iif(stepId % 3 = 1, ' prod ', NULL),
      hostId = (SELECT hostId FROM Run JOIN Step ON runId = Run.id WHERE Step.id = stepId);
    UPDATE Counter SET value = (SELECT max(seq) FROM Event) WHERE name = 'events';
    PRAGMA wal_checkpoint(TRUNCATE)`);
  connection.close();
}
