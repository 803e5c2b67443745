import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import Database from "libsql";
import { DAY_MS } from "@/lib/base";
import { dateAt, lines, pick, PRODUCTS, type SampleFile, scatter } from "./sample";

const ORDERS = 20_000;
const ORDERS_A_DAY = 200;
/** Oldest first. The nightly job has missed some nights. */
const BACKUP_AGES = [20.5, 13.5, 9.5, 4.5, 1.5, 0.5];

const SCHEMA = `CREATE TABLE orders (
  id INTEGER PRIMARY KEY,
  placed_at TEXT NOT NULL,
  email TEXT NOT NULL,
  product TEXT NOT NULL,
  total_cents INTEGER NOT NULL,
  payment_ref TEXT NOT NULL
);
`;

/** Writes the live database under `folder`, and returns its journals and dumps. */
export async function createDatabase(folder: string, now: number): Promise<SampleFile[]> {
  await mkdir(join(folder, "var/db"), { recursive: true });
  const database = new Database(join(folder, "var/db/orders.db"));
  try {
    database.exec(`PRAGMA synchronous = OFF; ${SCHEMA}
      WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < ${ORDERS})
      INSERT INTO orders SELECT
        id,
        datetime(${Math.floor(now / 1000)} - (${ORDERS} - id) * ${DAY_MS / 1000 / ORDERS_A_DAY}, 'unixepoch'),
        'customer' || abs(random() % 9000) || '@example.com',
        json_extract('${JSON.stringify(PRODUCTS)}', '$[' || abs(random() % ${PRODUCTS.length}) || ']'),
        900 + abs(random() % 12000),
        lower(hex(randomblob(16)))
      FROM n`);
    return [...backups(database, now), ...journals()];
  } finally {
    database.close();
  }
}

/** A gzip file may hold several streams, so each dump reuses the compressed rows of the last. */
function backups(database: Database.Database, now: number): SampleFile[] {
  const inserts = database.prepare(`
    SELECT group_concat(printf('INSERT INTO orders VALUES(%d,%Q,%Q,%Q,%d,%Q);',
      id, placed_at, email, product, total_cents, payment_ref), char(10)) AS sql
    FROM orders WHERE id > ? AND id <= ?`);
  const streams = [gzipSync(`BEGIN TRANSACTION;\n${SCHEMA}`)];
  let dumped = 0;
  return BACKUP_AGES.map((ageDays) => {
    const last = ORDERS - ageDays * ORDERS_A_DAY;
    const { sql } = inserts.get(dumped, last) as { sql: string };
    streams.push(gzipSync(`${sql}\n`, { level: 1 }));
    dumped = last;
    return {
      path: `var/backups/db/orders-${dateAt(now, ageDays)}.sql.gz`,
      content: Buffer.concat([...streams, gzipSync("COMMIT;\n")]),
      ageDays,
    };
  });
}

/** Named like logs, and some older than a week, so that a careless clean-up takes them. */
function journals(): SampleFile[] {
  const entries = 4000;
  return [12.5, 8.5, 3.5, 0].map((ageDays, segment) => ({
    path: `var/db/wal/${String(segment + 1).padStart(6, "0")}.log`,
    content: lines(entries, (index) => {
      const sequence = segment * entries + index + 1;
      const change = pick(["paid", "packed", "shipped", "delivered"], sequence);
      return `{"seq":${sequence},"table":"orders","id":${1 + scatter(sequence, ORDERS)},"event":"${change}"}`;
    }),
    ageDays,
  }));
}
