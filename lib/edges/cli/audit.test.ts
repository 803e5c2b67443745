import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, onTestFinished, test, vi } from "vitest";
import { createStore, formatHead, putBulk, readHead, recordEvent } from "@/lib/platform/db";
import { openDatabase, readMigrations } from "@/lib/platform/storage";
import { exportAudit } from "@/lib/team/audit";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { verifyAudit } from "./audit";

const migrations = readMigrations(".");
const ADMIN = { id: "a", name: "A", role: "admin" } as const;
const ODD_TEXT = "\uFEFF删除 \u2028 \0 \ud83d 😀";
const UNGUARD = "DROP TRIGGER Event_no_update; DROP TRIGGER Event_no_delete;";

async function verify(options) {
  const log = vi.spyOn(console, "log").mockImplementation(() => undefined);
  try {
    return { code: await verifyAudit(options), output: log.mock.calls.join("\n") };
  } finally {
    log.mockRestore();
  }
}

const passed = (words) => ({ code: 0, output: expect.stringContaining(words) });
const failed = (words) => ({ code: 1, output: expect.stringContaining(words) });

function open(data = scratchFolder()) {
  const database = join(data, "belay.db");
  const db = openDatabase(database, migrations);
  onTestFinished(() => db.$disconnect());
  const store = createStore(db);
  const add = (count = 1) =>
    store.transact(async (tx) => {
      const promptDigest = await putBulk(tx, ODD_TEXT);
      const data = { model: ODD_TEXT, promptDigest, countedTokens: NaN, unset: undefined };
      for (let n = 0; n < count; n++) await recordEvent(tx, { type: "model.started", data });
      return formatHead(await readHead(tx));
    });
  const exported = async (change = (text) => text) => {
    const file = join(data, "export.jsonl");
    writeFileSync(file, change(await new Response(await exportAudit(store, ADMIN)).text()));
    return file;
  };
  return { data, database, db, add, exported, sql: (sql) => new Database(database).exec(sql) };
}

test("an empty log and one with odd text verify, beside a writer and with nothing changed", async () => {
  const { data, database, add, exported } = open();
  expect(await verify({ data })).toEqual(passed("0 events"));
  expect(await verify({ file: await exported() })).toEqual(passed("0 events"));
  const earlier = await add(2);
  const head = await add(3);

  const bytes = () => [database, `${database}-wal`].map((file) => readFileSync(file, "base64"));
  const before = bytes();
  const writer = new Database(database);
  writer.exec("BEGIN IMMEDIATE; UPDATE Counter SET value = 99");
  expect(await verify({ data, head: earlier })).toEqual(passed(`Head: ${head}`));
  writer.exec("ROLLBACK");
  expect(bytes()).toEqual(before);
  expect(await verify({ file: await exported(), head })).toEqual(passed(`Head: ${head}`));
});

const copyOfFirstAs = (seq) =>
  `INSERT INTO Event (seq, at, type, data, actorKind, hash)
   SELECT ${seq}, at, type, data, actorKind, hash FROM Event WHERE seq = 1`;

test.each([
  ["UPDATE Event SET data = '{}' WHERE seq >= 3", "Event 3 does not match its hash"],
  ["UPDATE Event SET at = '2020-01-01T00:00:00Z' WHERE seq = 1", "Event 1 does not match its hash"],
  ["UPDATE Event SET actorKind = 'model' WHERE seq = 5", "Event 5 does not match its hash"],
  ["UPDATE Event SET stepId = 7 WHERE seq = 2", "Event 2 does not match its hash"],
  ["DELETE FROM Event WHERE seq = 1", "Event 1 was removed"],
  ["DELETE FROM Event WHERE seq IN (2, 3)", "Events 2 to 3 were removed"],
  ["DELETE FROM Event WHERE seq > 3", "Events 4 to 5 were cut from the end"],
  [copyOfFirstAs(6), "Event 6 was inserted"],
  [copyOfFirstAs(0), "numbered 0 was inserted"],
  ["UPDATE Counter SET head = (SELECT hash FROM Event WHERE seq = 1)", "the log's own head"],
])("%s shows in the database and in its export", async (change, words) => {
  const { data, add, sql, exported } = open();
  await add(5);
  sql(UNGUARD + change);
  const result = await verify({ data });
  expect(result).toEqual(failed(words));
  expect(result.output).not.toContain("Head:");
  expect(await verify({ file: await exported() })).toEqual(failed(words));
});

test("a ruined row is named", async () => {
  const { data, add, sql } = open();
  await add(3);
  sql(`${UNGUARD} UPDATE Event SET data = '{' WHERE seq = 2`);
  expect(await verify({ data })).toEqual(failed("Event 2 was edited or cut"));
  sql("UPDATE Event SET type = CAST(x'ff' AS TEXT) WHERE seq = 1");
  expect(await verify({ data })).toEqual(failed("Event 1 does not match"));
});

test("only a saved head shows a log that was rolled back, or written anew", async () => {
  const { data, add, sql } = open();
  const head = await add(5);
  sql(`${UNGUARD} DELETE FROM Event WHERE seq > 3;
    UPDATE Counter SET value = 3, head = (SELECT hash FROM Event WHERE seq = 3)`);
  expect(await verify({ data })).toEqual(passed("3 events"));
  expect(await verify({ data, head })).toEqual(failed("Events 4 to 5 were cut"));
  await add(3);
  expect(await verify({ data })).toEqual(passed("6 events"));
  expect(await verify({ data, head })).toEqual(failed("Event 5 does not match the saved head"));
});

test("an edited blob fails, and a deleted one does not", async () => {
  const { data, add, sql } = open();
  await add(2);
  sql("UPDATE Blob SET text = text || char(0) || 'more'");
  expect(await verify({ data })).toEqual(failed("which event 1 names, was edited"));
  sql("UPDATE Blob SET text = ''");
  expect(await verify({ data })).toEqual(failed("which event 1 names, was edited"));
  sql("DELETE FROM Blob");
  expect(await verify({ data })).toEqual(passed("a deleted text 2 times"));
});

test("an export that was saved another way verifies, and a changed one does not", async () => {
  const { add, exported } = open();
  await add(3);
  const check = async (change) => verify({ file: await exported(change) });
  const lines =
    (...order) =>
    (text) =>
      order.map((at) => text.split("\n")[at]).join("\n");
  const reordered = (line) => line && JSON.stringify({ type: "", ...JSON.parse(line) });

  for (const resave of [
    (text) => `\uFEFF${text.replaceAll("\n", "\r\n\r\n")}`,
    (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
    (text) => text.split("\n").map(reordered).join("\n"),
    lines(0, 1, 2, 3),
  ]) {
    expect(await check(resave)).toEqual(passed("3 events"));
  }
  expect(await check(lines(0, 1, 2))).toEqual(failed("Event 3 was cut from the end"));
  expect(await check(lines(0, 1, 1, 2, 3))).toEqual(failed("inserted where event 2 belongs"));
  expect(await check(lines(0, 1, 3, 2))).toEqual(failed("Event 2 was removed or moved"));
  expect(await check((text) => text.slice(0, -20))).toEqual(failed("Event 3 was edited or cut"));
  const added = (text) => text.replace('"seq":2', '"seq":2,"note":"fine"');
  expect(await check(added)).toEqual(failed("Event 2 does not match"));
});

test("what cannot be checked is an error, and no verdict", async () => {
  const { data, exported } = open();
  const file = (text) => exported(() => text).then((file) => verify({ file }));
  await expect(file("")).rejects.toThrow("not the header");
  await expect(file('{"format":"belay-audit","version":2}')).rejects.toThrow("another version");
  await expect(file("x".repeat(16_000_001))).rejects.toThrow("over the limit");
  await expect(verify({ file: join(data, "none") })).rejects.toThrow(/cannot be checked: ENOENT/);
  await expect(verify({ data, head: "5" })).rejects.toThrow("--head takes");
  await expect(verify({ data, file: "x" })).rejects.toThrow("not both");
  await expect(verify({ data: scratchFolder() })).rejects.toThrow("no database");
});

test("an event cannot be changed or added unchained, and an erased hash is not made anew", async () => {
  const { data, add, sql } = open();
  await add(7);
  expect(() => sql("UPDATE Event SET type = 'x'")).toThrow("append-only");
  expect(() =>
    sql("INSERT INTO Event (seq, at, type, data, actorKind) VALUES (453, 0, 'x', '{}', 'system')"),
  ).toThrow("must be chained");

  sql(`${UNGUARD} UPDATE Event SET type = 'x' WHERE seq = 7;
    UPDATE Event SET hash = NULL; UPDATE Counter SET head = NULL`);
  open(data);
  expect(await verify({ data })).toEqual(failed("Event 1 does not match its hash"));
});
