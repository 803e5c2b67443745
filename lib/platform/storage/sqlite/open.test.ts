import { execFile } from "node:child_process";
import {
  closeSync,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import Database from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { findBulk, putBulk, recordEvent } from "@/lib/platform/db";
import { verifyDatabase } from "@/lib/team/audit";
import { PACKAGE_ROOT } from "@/lib/testing/belay";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { readMigrations } from "../migrations";
import { connectSqlite, openDatabase } from "./open";

const migrations = readMigrations(PACKAGE_ROOT);
const PAUSED = { type: "pause.changed", data: { paused: true } } as const;

function fresh() {
  const file = join(scratchFolder(), "odd name #1?.db");
  const db = openDatabase(file, migrations);
  onTestFinished(() => db.$disconnect());
  return { file, db };
}

function committedCounters(file) {
  return new Database(file).prepare("SELECT name FROM Counter ORDER BY name").raw().all().flat();
}

test("a write made during someone else's transaction survives its rollback", async () => {
  const { db, file } = fresh();
  let outside;
  const doomed = db.$transaction(async (tx) => {
    await tx.counter.create({ data: { name: "inside", value: 1 } });
    outside = db.counter.create({ data: { name: "outside", value: 1 } }).then();
    await new Promise((resolve) => setTimeout(resolve, 50));
    throw new Error("roll back");
  });
  await expect(doomed).rejects.toThrow("roll back");
  await outside;
  expect(committedCounters(file)).toEqual(["outside"]);
});

test("writes after a busy database are really committed", async () => {
  const { file } = fresh();
  const db = connectSqlite(file, 20);
  const other = new Database(file);
  other.exec("BEGIN IMMEDIATE");
  await expect(db.counter.create({ data: { name: "blocked", value: 1 } })).rejects.toThrow();
  other.exec("ROLLBACK");

  await db.counter.create({ data: { name: "plain", value: 1 } });
  await db.$transaction((tx) => tx.counter.create({ data: { name: "transacted", value: 1 } }));
  expect(committedCounters(file)).toEqual(["plain", "transacted"]);
});

test("transactions keep full syncing and foreign keys, and leak no descriptors", async () => {
  const { db } = fresh();
  const descriptors = () => readdirSync("/dev/fd").length;
  await db.counter.count();
  const before = descriptors();
  for (let count = 0; count < 50; count++) await db.$transaction((tx) => recordEvent(tx, PAUSED));

  expect(descriptors() - before).toBeLessThan(5);
  expect(await db.$queryRaw`PRAGMA synchronous`).toEqual([{ synchronous: 2 }]);
  expect(await db.$queryRaw`PRAGMA foreign_keys`).toEqual([{ foreign_keys: 1 }]);
});

test("two processes number and chain their events without a gap or a clash", async () => {
  const { db, file } = fresh();
  const writer = `
    import { connectSqlite } from "./lib/platform/storage/sqlite/open";
    import { recordEvent } from "./lib/platform/db/events";
    const db = connectSqlite(process.argv[1]);
    for (let n = 0; n < 100; n++) await db.$transaction((tx) => recordEvent(tx, ${JSON.stringify(PAUSED)}));`;
  const args = ["--import", "tsx", "--input-type=module", "-e", writer, file];
  await Promise.all([1, 2].map(() => promisify(execFile)(process.execPath, args)));
  const { _count, _max } = await db.event.aggregate({ _count: true, _max: { seq: true } });
  expect([_count, _max.seq]).toEqual([200, 200]);
  expect(await verifyDatabase(file)).toMatchObject({ head: { seq: 200 }, fault: undefined });
});

test("events can be neither changed nor deleted", async () => {
  const { db, file } = fresh();
  await recordEvent(db, PAUSED);
  const raw = new Database(file);
  expect(() => raw.exec("UPDATE Event SET type = 'x'")).toThrow("append-only");
  expect(() => raw.exec("DELETE FROM Event")).toThrow("append-only");
});

test("a blob is stored once and keeps what follows a NUL", async () => {
  const { db } = fresh();
  const digest = await putBulk(db, "a\0b");
  expect(await putBulk(db, "a\0b")).toBe(digest);
  expect(await findBulk(db, digest)).toBe("a\uFFFDb");
});

test("a later migration keeps the rows, and a failing one changes nothing", async () => {
  const { db, file } = fresh();
  await db.counter.create({ data: { name: "kept", value: 1 } });
  const good = { name: "9_good", sql: "CREATE TABLE Extra (id INTEGER)" };
  const bad = { name: "9_half", sql: "DELETE FROM Counter; NOT SQL" };

  expect(() => openDatabase(file, [...migrations, good, bad])).toThrow("cannot be opened");
  openDatabase(file, [...migrations, good]);
  expect(committedCounters(file)).toEqual(["kept"]);
});

test("a database from a newer Belay, or an edited migration, is refused", () => {
  const { file } = fresh();
  const edited = migrations.map((migration) => ({ ...migration, sql: `${migration.sql} ` }));
  expect(() => openDatabase(file, [])).toThrow(/newer Belay.*Upgrade/);
  expect(() => openDatabase(file, edited)).toThrow("was edited");
});

test.each([
  ["is not a database", (file) => writeFileSync(file, "not a database\n".repeat(100))],
  [
    "has a ruined page",
    (file) => {
      const descriptor = openSync(file, "r+");
      writeSync(descriptor, Buffer.alloc(4096, 0xff), 0, 4096, 3 * 4096);
      closeSync(descriptor);
    },
  ],
])("a file that %s is called damaged and left as it is", (_, damage) => {
  const { file: source } = fresh();
  const file = `${source}.copy`;
  new Database(source).prepare("VACUUM INTO ?").run([file]);
  damage(file);
  const before = readFileSync(file);

  expect(() => openDatabase(file, migrations)).toThrow(/is damaged.*Restore it/);
  expect(readFileSync(file).equals(before)).toBe(true);
  expect(existsSync(`${file}-journal`)).toBe(false);
});
