import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import {
  afterAll,
  beforeAll,
  beforeEach,
  describe,
  expect,
  onTestFinished,
  test,
  vi,
} from "vitest";
import { quote } from "@/lib/engine/shell";
import { addSshHost } from "@/lib/policy/hosts";
import { openBelay } from "@/lib/testing/belay";
import { DIALECTS, startDatabase, type TestDatabase } from "@/lib/testing/databases";
import { block } from "@/lib/testing/guard";
import { previewIn } from "@/lib/testing/previews";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { startSshd } from "@/lib/testing/sshd";

/** Children first. Items are reached by two ways, and comments by their own table too. */
const TABLES = {
  invoices: "id int PRIMARY KEY, order_id int, FOREIGN KEY (order_id) REFERENCES orders (id)",
  tickets:
    "id int PRIMARY KEY, order_id int, FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE SET NULL ON UPDATE CASCADE",
  comments: `id int PRIMARY KEY, order_id int, reply_to int, FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE ON UPDATE CASCADE,
    FOREIGN KEY (reply_to) REFERENCES comments (id) ON DELETE CASCADE`,
  items: `id int PRIMARY KEY, order_id int, seller int, FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE ON UPDATE CASCADE,
    FOREIGN KEY (seller) REFERENCES customers (id) ON DELETE CASCADE`,
  orders: `id int PRIMARY KEY, customer int, status varchar(20), total int, marked int DEFAULT 0,
    FOREIGN KEY (customer) REFERENCES customers (id) ON DELETE CASCADE`,
  customers: "id int PRIMARY KEY, land varchar(20), marked int DEFAULT 0",
};
const NAMES = Object.keys(TABLES);
const STATUSES = ["'new'", "'paid'", "'it''s; odd'", "NULL"];

const insert = (table, count, row) =>
  `INSERT INTO ${table} VALUES ${Array.from({ length: count }, (_, at) => `(${at + 1}, ${row(at + 1)})`).join()};`;
const SEED = [
  ...[...NAMES, "extra"].map((it) => `DROP TABLE IF EXISTS ${it};`),
  ...NAMES.toReversed().map((it) => `CREATE TABLE ${it} (${TABLES[it]});`),
  insert("customers", 10, (id) => `${id % 3 ? "'de'" : "'fr'"}, 0`),
  insert("orders", 50, (id) => `${(id % 10) + 1}, ${STATUSES[id % 4]}, ${id * 7}, 0`),
  insert("items", 120, (id) => `${(id % 50) + 1}, ${(id % 7) + 1}`),
  insert("comments", 40, (id) => `${id}, ${id % 4 === 1 ? "NULL" : id - 1}`),
  insert("tickets", 20, (id) => id * 2),
].join("\n");

describe.each(DIALECTS)("%s", (dialect) => {
  const folder = mkdtempSync(join(tmpdir(), "belay-sql-"));
  const only = (...wanted) => test.runIf(wanted.includes(dialect));
  let db: TestDatabase;

  beforeAll(async () => void (db = await startDatabase(dialect, folder)), 120_000);
  beforeEach(() => void db.run(SEED));
  afterAll(async () => {
    await db?.close();
    rmSync(folder, { recursive: true, force: true });
  });

  const preview = (sql, rules?) => previewIn(folder, db.command(sql), rules);
  /** Each table's rows, by their id. */
  function snapshot() {
    const lines = db
      .run(NAMES.map((it) => `SELECT '${it}', ${it}.* FROM ${it};`).join("\n"))
      .split("\n");
    return new Map(lines.filter(Boolean).map((line) => [line.split(/[|\t]/, 2).join(" "), line]));
  }

  /** Previews it, runs it, and expects the same counts from both. */
  async function compare(sql) {
    const before = snapshot();
    const found = await preview(sql);
    expect(snapshot()).toEqual(before);
    expect(found.sql?.gaps).toEqual([]);
    db.shell(db.command(sql));

    const [after, happened] = [snapshot(), {}];
    for (const [key, row] of before) {
      const what = `${after.has(key) ? "update" : "delete"} ${key.split(" ")[0]}`;
      if (after.get(key) !== row) happened[what] = (happened[what] ?? 0) + 1;
    }
    const counts = found
      .sql!.statements.flatMap(({ tables }) => tables)
      .filter((it) => it.count!.rows > 0);
    expect(
      Object.fromEntries(counts.map((it) => [`${it.change} ${it.table}`, it.count!.rows])),
    ).toEqual(happened);
    return found;
  }

  test("counts a delete, and what goes with it", async () => {
    const { summary } = await compare("DELETE FROM orders WHERE total < 71");
    expect(summary).toMatch(
      /^Deletes 10 of 50 rows in orders (on localhost:\d+|of shop.db), and .*29 in items.* by cascade, and updates 5 in tickets by foreign key$/,
    );
  });

  test("says so when nothing matches, or everything", async () => {
    expect((await compare("DELETE FROM orders WHERE total < 0")).summary).toMatch(
      /^Deletes none of 50 rows/,
    );
    expect((await compare("UPDATE orders SET marked = 1")).summary).toMatch(/^Updates all 50 rows/);
  });

  test(
    "generated updates and deletes change just the rows that were counted",
    { timeout: 300_000 },
    async () => {
      const number = fc.integer({ min: 0, max: 52 });
      const compared = (column, scale = 1) =>
        fc
          .tuple(fc.constantFrom("<", ">=", "=", "<>"), number)
          .map(([sign, it]) => `${column} ${sign} ${it * scale}`);
      const SIMPLE = {
        orders: fc.oneof(
          compared("orders.id"),
          compared("total", 7),
          fc.constantFrom(...STATUSES).map((it) => `status ${it === "NULL" ? "IS" : "="} ${it}`),
          number.map((it) => `total BETWEEN ${it} AND ${it * 5} /* from; where */`),
          fc.constant("lower(status) LIKE 'p%' -- limit 1\n"),
          compared("id").map(
            (it) => `customer IN (SELECT id FROM customers WHERE ${it} OR land = 'fr')`,
          ),
          fc.constant("NOT EXISTS (SELECT 1 FROM tickets t WHERE t.order_id = orders.id)"),
        ),
        customers: fc.oneof(
          compared("id * 5"),
          fc.constant("land = 'fr'"),
          fc.constant("id % 4 = 1"),
        ),
      };
      const statement = fc.constantFrom(...Object.keys(SIMPLE)).chain((table) => {
        const { condition } = fc.letrec((tie) => ({
          condition: fc.oneof(
            { maxDepth: 2 },
            SIMPLE[table],
            tie("condition").map((it) => `NOT (${it})`),
            fc
              .tuple(tie("condition"), fc.constantFrom(" AND ", " OR "), tie("condition"))
              .map((it) => it.join("")),
          ),
        }));
        const head = fc.constantFrom(
          `DELETE FROM ${table}`,
          `delete\nfrom ${table}`,
          `UPDATE ${table} SET marked = (SELECT 1 WHERE 1 = 1)`,
        );
        const tail = fc.constantFrom(
          "",
          ";",
          dialect === "postgres" ? " RETURNING id" : " ORDER BY id DESC LIMIT 4",
        );
        return fc
          .tuple(head, fc.option(condition), tail)
          .map(([a, b, c]) => `${a}${b ? ` WHERE ${b}` : ""}${c}`);
      });
      const agrees = async (sql) => void (db.run(SEED), await compare(sql));
      await fc.assert(fc.asyncProperty(statement, agrees), {
        seed: 22,
        numRuns: 40,
        endOnFailure: true,
      });
    },
  );

  const JOINS = {
    postgres: [
      "DELETE FROM ONLY orders o USING customers c, items i WHERE c.id = o.customer AND i.order_id = o.id AND c.land = 'fr'",
      'UPDATE public."orders" AS o SET marked = CASE WHEN status IS DISTINCT FROM land THEN 1 END FROM customers c WHERE c.id = o.customer AND c.id < 4',
      "WITH old AS (SELECT id FROM orders ORDER BY id LIMIT 7) DELETE FROM orders WHERE id IN (SELECT id FROM old)",
      "WITH few AS (SELECT id FROM orders o ORDER BY id FOR UPDATE OF o SKIP LOCKED LIMIT 7) DELETE FROM orders WHERE id IN (SELECT id FROM few FOR SHARE)",
    ],
    mysql: [
      "DELETE FROM orders WHERE id IN (SELECT order_id FROM tickets LOCK IN SHARE MODE)",
      "DELETE o FROM items i JOIN orders AS o ON i.order_id = o.id WHERE i.seller < 3",
      "DELETE FROM orders USING orders LEFT JOIN tickets t ON t.order_id = orders.id WHERE t.id IS NULL",
      "UPDATE LOW_PRIORITY shop.`orders` o INNER JOIN items i ON i.order_id = o.id SET o.marked = 1 WHERE i.id > 90",
      "USE shop; DELETE FROM orders WHERE id < 9",
    ],
    sqlite: [
      "UPDATE OR IGNORE [Orders] AS o SET marked = 1 FROM items i WHERE i.order_id = o.id AND i.id > 90",
      "WITH old AS (SELECT id FROM orders ORDER BY id LIMIT 7) DELETE FROM orders WHERE id IN old",
    ],
  };
  test.each(JOINS[dialect])("counts each row once in %s", compare);

  test("follows a key that is updated", async () => {
    const { sql } = await preview("UPDATE orders SET id = id + 100 WHERE id <= 10");
    db.run("UPDATE orders SET id = id + 100 WHERE id <= 10");
    for (const { table, count } of sql!.statements[0]!.tables.slice(1))
      expect(String(count!.rows)).toBe(
        db.run(`SELECT count(*) FROM ${table} WHERE order_id > 100`),
      );
    expect(sql!.statements[0]!.tables).toHaveLength(4);
  });

  test("tells of rows that will make it fail, unless an earlier statement may take them", async () => {
    db.run("INSERT INTO invoices VALUES (1, 3)");
    const sql = "DELETE FROM orders WHERE id = 3";
    expect((await preview(sql)).sql!.statements[0]!.tables).toContainEqual({
      table: "invoices",
      change: "block",
      count: { rows: 1, basis: "counted" },
    });
    expect(() => db.run(sql)).toThrow(/foreign key/i);

    const both = (await preview(`BEGIN; DELETE FROM invoices; ${sql}; COMMIT`)).sql!;
    expect(JSON.stringify(both)).not.toContain("block");
    expect(both.gaps).toEqual([`“${sql}” was counted without the changes before it.`]);
  });

  test("fires no trigger, and says that one may do more", async () => {
    const log = "INSERT INTO invoices VALUES (OLD.id, NULL);";
    db.run(
      {
        postgres: `CREATE OR REPLACE FUNCTION note() RETURNS trigger AS $$ BEGIN ${log} RETURN OLD; END $$ LANGUAGE plpgsql;
          CREATE TRIGGER noted BEFORE DELETE ON items FOR EACH ROW EXECUTE FUNCTION note()`,
        mysql: `CREATE TRIGGER noted BEFORE DELETE ON items FOR EACH ROW ${log}`,
        sqlite: `CREATE TRIGGER noted BEFORE DELETE ON items BEGIN ${log} END`,
      }[dialect],
    );
    const { sql, summary } = await preview("DELETE FROM items WHERE id < 5");
    expect(sql!.gaps).toEqual(["A trigger on items may change more."]);
    expect(summary).toMatch(/^Deletes 4 of 120 rows.*; may change more$/);
    expect(db.run("SELECT count(*) FROM invoices")).toBe("0");
    await compare("UPDATE items SET seller = 9 WHERE id < 5");
  });

  test("sends no condition that the guard would not allow as a read", async () => {
    const { sql, summary, read } = await preview("DELETE FROM orders WHERE archive(id)");
    expect(sql).toMatchObject({
      statements: [],
      gaps: [expect.stringContaining("only reads that the guard allows")],
    });
    expect(summary).toBe(read.summary);
  });

  test("waits for no lock, and is not held up by locked rows", async () => {
    const lock = {
      postgres: "BEGIN; LOCK orders",
      mysql: "LOCK TABLES orders WRITE",
      // Too much for its cache, so the file already holds changes that are not committed.
      sqlite: "PRAGMA cache_size = 1; BEGIN; CREATE TABLE spilt AS SELECT zeroblob(2000000)",
    };
    const release = await db.hold(lock[dialect]);
    const { sql } = await preview("DELETE FROM orders").finally(release);
    expect(sql!.gaps).toEqual([
      "Another session holds a lock on it, and a preview waits for none.",
    ]);

    onTestFinished(await db.hold("BEGIN; UPDATE orders SET marked = 2"));
    expect((await preview("UPDATE orders SET marked = 1")).summary).toMatch(/^Updates all 50 rows/);
  });

  test("says why when the table, a column or the server is not there", async () => {
    expect((await preview("DELETE FROM nothing_here")).sql!.gaps).toEqual([
      "The database has no table nothing_here.",
    ]);
    expect((await preview("DELETE FROM orders WHERE colour = 1")).sql!.gaps[0]).toMatch(
      /could not be asked.*colour/,
    );
    const elsewhere = db.command("DELETE FROM orders").replace("shop", "gone");
    expect((await previewIn(folder, elsewhere)).sql!.gaps[0]).toMatch(/could not be asked.*gone/);
  });

  test("falls back when a count takes too long, and says that it did", async () => {
    const slow =
      "(SELECT count(*) FROM items a, items b, items c, items d WHERE a.id + b.id + c.id + d.id > orders.id)";
    const { sql, summary } = await preview(`UPDATE orders SET marked = 1 WHERE ${slow} > 0`);
    const { count } = sql!.statements[0]!.tables[0]!;
    if (dialect === "postgres")
      expect([count?.basis, summary]).toEqual([
        "estimated",
        expect.stringMatching(/^Updates an estimated \d+ of 50/),
      ]);
    else
      expect([count, summary]).toEqual([
        undefined,
        expect.stringMatching(/^Updates an unknown number of 50 rows/),
      ]);
  });

  test("gives the size of what a change of schema drops", async () => {
    const dropped = await preview("DROP TABLE IF EXISTS tickets");
    expect(dropped.summary).toMatch(
      dialect === "sqlite"
        ? /^Drops table tickets \(20 rows\)/
        : /^Drops table tickets \(20 rows, [\d.]+ kB\)/,
    );
    expect(dropped.sql!.statements[0]!.lock).toMatch(/stops/);
    expect((await preview("ALTER TABLE orders DROP COLUMN status")).summary).toMatch(
      /^Drops column status \(38 values\) of orders/,
    );
    expect(db.run("SELECT count(status) FROM orders")).toBe("38");
  });

  only("postgres", "mysql")("gives the size of a database or schema", async () => {
    const sql = dialect === "mysql" ? "DROP DATABASE shop" : "DROP SCHEMA public CASCADE";
    expect((await preview(sql)).summary).toMatch(/^Drops \w+ \w+ \(6 tables, [\d.]+ kB\)/);
  });

  only("postgres")("counts a truncation that cascades", () => compare("TRUNCATE orders CASCADE"));

  only("postgres").each([
    "ALTER TABLE orders ADD COLUMN note text",
    "ALTER TABLE orders ALTER COLUMN total SET STATISTICS 10, SET (fillfactor = 70)",
    "ALTER TABLE orders ADD CONSTRAINT own FOREIGN KEY (marked) REFERENCES items NOT VALID, SET (fillfactor = 70)",
    "ALTER TABLE orders DISABLE TRIGGER USER",
    "CREATE INDEX ON orders (total)",
    "TRUNCATE orders CASCADE",
  ])("names the lock of %s", async (sql) => {
    const MODES = ["ShareUpdateExclusive", "Share", "ShareRowExclusive", "AccessExclusive"];
    const held = db
      .run(`BEGIN; ${sql}; SELECT mode FROM pg_locks WHERE relation = 'orders'::regclass; ROLLBACK`)
      .split("\n");
    const strongest = MODES.findLast((it) => held.includes(`${it}Lock`))!;
    const { lock } = (await preview(sql)).sql!.statements[0]!;
    expect(lock!.split(",")[0]).toBe(strongest.replace(/\B[A-Z]/g, " $&").toUpperCase());
  });

  only("postgres")("counts a partition's rows once", async () => {
    db.run(`CREATE TABLE extra (id int, order_id int REFERENCES orders ON DELETE CASCADE) PARTITION BY RANGE (id);
      CREATE TABLE extra_1 PARTITION OF extra FOR VALUES FROM (0) TO (9); INSERT INTO extra VALUES (1, 1), (1, 1), (2, 2)`);
    onTestFinished(() => void db.run("DROP TABLE extra"));
    const { tables } = (await preview("DELETE FROM orders WHERE id = 1")).sql!.statements[0]!;
    expect(tables.filter((it) => it.table.startsWith("extra"))).toMatchObject([
      { table: "extra", count: { rows: 2 } },
    ]);
  });

  only("mysql")("reads no table whose engine would then hold up writers", async () => {
    db.run("CREATE TABLE extra (id int) ENGINE = MyISAM; INSERT INTO extra VALUES (1), (2), (3)");
    const { summary, sent } = await preview("DELETE FROM extra WHERE id > 1");
    expect(summary).toMatch(/^Deletes an estimated 3 of about 3 rows/);
    expect(sent.join()).not.toContain("count(*)");
    const inner = await preview("DELETE FROM items WHERE id IN (SELECT id FROM extra)");
    expect(inner.sent.filter((it) => /count\(\*\).*extra/.test(it))).toEqual([]);
    expect(inner.summary).toMatch(/^Deletes an (estimated|unknown)/);
  });

  only("sqlite")(
    "follows no key that the client has switched off, and reads a write-ahead log",
    async () => {
      onTestFinished(await db.hold("PRAGMA journal_mode = WAL; DELETE FROM orders WHERE id > 40"));
      const { summary } = await previewIn(
        folder,
        "sqlite3 shop.db 'DELETE FROM orders WHERE id < 11'",
      );
      expect(summary).toBe("Deletes 10 of 40 rows in orders of shop.db");
    },
  );

  only("postgres")("a grant covers no more rows than were approved", async () => {
    const belay = await openBelay({ useModel: false });
    const host = await belay.addHost(undefined, "autonomous");
    const purge = (most) =>
      belay.command(db.command(`DELETE FROM items WHERE id <= ${most}`), host.id);
    const first = await purge(5);
    await belay.approve(first, { grant: "30min" });
    await belay.ended(first);
    expect((await belay.ended(await purge(9))).steps[0]).toMatchObject({
      status: "succeeded",
      approval: null,
    });
    expect((await belay.until(await purge(15), "waiting")).steps[0]!.assessment!.summary).toMatch(
      /^Deletes 6 of 111/,
    );
  });

  only("postgres", "mysql")("counts through ssh, and on an SSH host", async () => {
    const sshd = await startSshd(scratchFolder());
    onTestFinished(sshd.stop);
    vi.stubEnv("PATH", sshd.searchPath);
    const command = db.command(
      "DELETE FROM items WHERE order_id IN (SELECT id FROM orders WHERE status = 'it''s; odd')",
    );
    const through = await previewIn(folder, `ssh web ${quote(command)}`);
    expect(through.summary).toMatch(/^Deletes 31 of 120 rows in items on web/);

    const belay = await openBelay({ useModel: false });
    const { rulesFile } = await belay.addHost();
    const place = { name: "web", address: "web", cwd: "~/srv", fingerprint: sshd.fingerprint() };
    const host = await addSshHost(belay.ctx, belay.admin, {
      ...place,
      mode: "supervised",
      rulesFile,
    });
    const runId = await belay.command(command, host.id);
    expect((await belay.until(runId, "waiting")).steps[0]!.assessment!.summary).toMatch(
      /^Deletes 31 of 120/,
    );
    await belay.approve(runId);
    await belay.ended(runId);
    expect(db.run("SELECT count(*) FROM items")).toBe("89");
  });

  const limited = (command, table = "items") =>
    previewIn(
      folder,
      command,
      block(
        `limit_table: ${table}\n  max_rows: 2`,
        ...["psql", "mariadb", "sqlite3"].map((it) => `allow_run: ${it} ...`),
      ),
    );
  const UNCOUNTED = {
    postgres: ["DO $$ BEGIN DELETE FROM items; END $$"],
    mysql: ["SELECT @most := 99; DELETE FROM items WHERE id < @most"],
    sqlite: ["PRAGMA case_sensitive_like = ON; DELETE FROM items WHERE 'a' NOT LIKE 'A'"],
  };
  test.each([
    ...UNCOUNTED[dialect],
    "INSERT INTO invoices VALUES (1, 1); DELETE FROM items WHERE order_id IN (SELECT id FROM invoices)",
    "ALTER TABLE invoices RENAME TO extra; ALTER TABLE items RENAME TO invoices; DELETE FROM invoices",
  ])("a limit on rows asks about %s", async (sql) => {
    expect((await limited(db.command("DELETE FROM items WHERE id = 1"))).verdict).toBe("allow");
    expect((await limited(db.command(sql))).verdict).toBe("ask");
  });

  only("postgres", "mysql")("a limit on rows covers a table's partitions", async () => {
    const isPostgres = dialect === "postgres";
    const partition = isPostgres
      ? "; CREATE TABLE extra_1 PARTITION OF extra DEFAULT"
      : "(PARTITION extra_1 VALUES LESS THAN (999))";
    db.run(`CREATE TABLE extra (id int) PARTITION BY RANGE (id) ${partition};
      INSERT INTO extra SELECT id FROM items`);
    const sql = isPostgres ? "DELETE FROM extra_1" : "ALTER TABLE extra TRUNCATE PARTITION extra_1";
    expect((await limited(db.command(sql), "extra")).verdict).toBe(isPostgres ? "deny" : "ask");
    if (isPostgres)
      expect((await limited(db.command("DELETE FROM extra"), "extra_1")).verdict).toBe("ask");
  });

  only("postgres", "mysql")("counts what a login with few rights can, and owns up", async () => {
    const user = dialect === "mysql" ? "app@'127.0.0.1'" : "app";
    db.run(`CREATE USER ${user}; GRANT SELECT, DELETE ON orders TO ${user}`);
    const command = db.command("DELETE FROM orders WHERE id <= 10");
    expect(await limited(command.replace(/(-u) (root|belay)/i, "$1 app"))).toMatchObject({
      verdict: "ask",
      summary: expect.stringMatching(/^Deletes 10 of 50 rows.*; may change more$/),
    });
  });

  only("postgres", "sqlite")("quotes no row's value from an error", async () => {
    const fails = dialect === "sqlite" ? "json_extract('{}', land)" : "land::int";
    const { sql } = await preview(`DELETE FROM customers WHERE ${fails} = 1`);
    expect(sql!.gaps).toEqual([expect.stringMatching(/could not be asked: [^'"]*…$/)]);
  });

  only("sqlite")("finds a trigger however it is laid out", async () => {
    db.run("CREATE TRIGGER noted AFTER DELETE ON items BEGIN\tDELETE FROM tickets; END");
    expect((await preview("DELETE FROM items")).sql!.gaps).toEqual([
      "A trigger on items may change more.",
    ]);
  });

  test("a cascade meets the rule that protects its table", async () => {
    const rules = block("protect_table: items");
    const found = await preview("DELETE FROM customers WHERE id = 1", rules);
    expect(found).toMatchObject({
      read: { verdict: "ask" },
      verdict: "deny",
      reasons: [{ line: 2 }],
    });
    expect((await preview("DELETE FROM customers WHERE id = 99", rules)).verdict).toBe("ask");
  });

  test("a limit on rows denies what is over it, and leaves a permission to what is under it", async () => {
    const rules = block(
      "limit_table: items\n  max_rows: 20",
      "allow: change rows",
      "allow: change ./shop.db",
    );
    const verdictOf = async (command) => (await previewIn(folder, command, rules)).verdict;
    const over = await preview("DELETE FROM orders WHERE id <= 10", rules);
    expect(over.reasons).toMatchObject([
      {
        line: 2,
        message: "Would change 29 rows; one command may change at most 20 rows in items.",
      },
    ]);
    expect(await verdictOf(db.command("DELETE FROM orders WHERE id <= 2"))).toBe("allow");
    const batch = db.command(
      "DELETE FROM items WHERE id IN (SELECT id FROM (SELECT id FROM items LIMIT 15) AS few)",
    );
    expect(await verdictOf(batch)).toBe("allow");
    for (const again of [
      `${batch}; ${batch}`,
      `while true; do ${batch}; done`,
      `for n in $(seq $RANDOM); do ${batch}; done`,
    ])
      expect(await verdictOf(again)).toBe("ask");
  });
});
