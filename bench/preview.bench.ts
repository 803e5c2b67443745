// How long the count of a DELETE on ten million rows takes, and whether a writer has to wait for it.
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { type Dialect, DIALECTS, startDatabase, type TestDatabase } from "@/lib/testing/databases";
import { previewIn } from "@/lib/testing/previews";
import { type Figure, report, timed } from "./report";

const ROWS = 10_000_000;
const ROUNDS = 3;
const TARGET_MS = 2000;

const NUMBERS: Record<Dialect, string> = {
  postgres: `generate_series(1, ${ROWS}) AS n`,
  mysql: `(SELECT seq AS n FROM seq_1_to_${ROWS}) AS numbers`,
  sqlite: `(SELECT value AS n FROM generate_series(1, ${ROWS}))`,
};
/** With these, a writer fails at once where it would have waited for a lock. */
const IMPATIENT: Record<Dialect, string> = {
  postgres: "SET lock_timeout = 1;",
  mysql: "SET lock_wait_timeout = 0, innodb_lock_wait_timeout = 0;",
  sqlite: "PRAGMA synchronous = OFF;",
};
const CONDITIONS = {
  "a range of the key": "id <= 50000",
  "half of the rows, with no index": "total % 2 = 0",
  "few rows, with no index": "lower(note) LIKE '%77777%'",
};

function fill({ dialect, run }: TestDatabase): void {
  const unlogged = dialect === "postgres" ? "UNLOGGED" : "";
  run(`CREATE ${unlogged} TABLE orders (id integer PRIMARY KEY, total integer, note varchar(20));
    INSERT INTO orders SELECT n, n % 1000, n FROM ${NUMBERS[dialect]};
    CREATE ${unlogged} TABLE items (id integer PRIMARY KEY, order_id integer,
      FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE);
    INSERT INTO items SELECT id, id FROM orders WHERE id <= 100000;
    ${dialect === "mysql" ? "ANALYZE TABLE orders, items" : "ANALYZE"}`);
}

/** Changes a row that every condition reads, again and again, until it is told to stop. */
function startWriter(db: TestDatabase): () => Promise<{ writes: number; refused: number }> {
  const command = db.command(
    `${IMPATIENT[db.dialect]} UPDATE orders SET total = total + 2 WHERE id = 2`,
  );
  const tally = { writes: 0, refused: 0 };
  let isWanted = true;
  const writing = (async () => {
    for (; isWanted; tally.writes += 1)
      await promisify(execFile)("bash", ["-c", command], { cwd: db.folder }).catch(
        () => tally.refused++,
      );
  })();
  return () => ((isWanted = false), writing.then(() => tally));
}

async function measure(db: TestDatabase): Promise<Figure[]> {
  const figures: Figure[] = [];
  const stopWriter = startWriter(db);
  for (const [kind, condition] of Object.entries(CONDITIONS)) {
    const times: number[] = [];
    let said = "";
    const preview = async (): Promise<void> => {
      const { sql, summary } = await previewIn(
        db.folder,
        db.command(`DELETE FROM orders WHERE ${condition}`),
      );
      if (!sql?.statements.length) throw new Error(`The preview failed: ${sql?.gaps.join(" ")}`);
      said = summary;
    };
    for (let round = 0; round < ROUNDS; round += 1) times.push(await timed(preview));
    figures.push({
      name: `${db.dialect}, ${kind} (${said})`,
      value: Math.max(...times),
      unit: "ms",
      target: TARGET_MS,
    });
  }
  const { writes, refused } = await stopWriter();
  return [
    ...figures,
    {
      name: `${db.dialect}, of ${writes} writes meanwhile`,
      value: refused,
      unit: "met a lock",
      target: 0,
    },
  ];
}

for (const dialect of DIALECTS) {
  const folder = mkdtempSync(join(tmpdir(), "belay-preview-"));
  const db = await startDatabase(dialect, folder);
  try {
    fill(db);
    report(await measure(db));
  } finally {
    await db.close();
    rmSync(folder, { recursive: true });
  }
}
