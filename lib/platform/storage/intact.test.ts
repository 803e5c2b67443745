import * as fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findUsedDataDir } from "@/lib/edges/cli/stored-data";
import { openContext } from "@/lib/edges/server";
import { PACKAGE_ROOT as packageRoot } from "@/lib/testing/database";
import { IS_ROOT } from "@/lib/testing/fake-sudo";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { prepareDataDir } from "./folder";
import { findPostgres } from "./location";
import { openData } from "./open";

const start = (dataDir: string) => openContext({ packageRoot, dataDir, useModel: false, env: {} });

function contentsOf(folder: string) {
  return fs
    .readdirSync(folder, { withFileTypes: true })
    .map((it) => [it.name, it.isFile() && fs.readFileSync(join(folder, it.name), "base64")]);
}

function folderWith(files: Record<string, string>): string {
  const folder = scratchFolder();
  for (const [name, text] of Object.entries({ secret: "s", ...files })) {
    if (name.endsWith("/")) fs.mkdirSync(join(folder, name));
    else fs.writeFileSync(join(folder, name), text);
  }
  return folder;
}

test.each([
  ["emptied", { "belay.db": "", "belay.db-wal": "changes" }],
  ["emptied", { "belay.db": "\n", "practice/": "" }],
  ["missing", { "belay.db-wal": "changes", "belay.db-shm": "index", "practice/": "" }],
  ["missing", { "practice/": "" }],
])("a database that is %s is refused by name, and nothing is touched: %j", async (cause, files) => {
  const folder = folderWith(files);
  const before = contentsOf(folder);
  await expect(start(folder)).rejects.toThrow(cause);
  expect(() => findUsedDataDir(folder)).toThrow(cause);
  expect(contentsOf(folder)).toEqual(before);
});

test("DATABASE_URL does not turn a lost database into a blank one in PostgreSQL", () => {
  const env = { DATABASE_URL: "postgres://example.invalid/belay" };
  const folder = folderWith({ "belay.db-wal": "changes", "practice/": "" });
  expect(() => findPostgres(folder, env)).toThrow("missing");
  expect(findPostgres(folderWith({ "practice/": "" }), env)).toBe(env.DATABASE_URL);
});

test("a first start that was cut short goes on", async () => {
  const folder = folderWith({ "belay.db": "" });
  expect(findPostgres(folder, {})).toBeUndefined();
  const db = openData(prepareDataDir(folder).dataDir, packageRoot);
  expect(await db.user.count()).toBe(0);
  await db.$disconnect();
});

test.skipIf(IS_ROOT).each(["belay.db", "lock", ""])("a read-only '%s' is named", async (name) => {
  const folder = folderWith({ lock: "" });
  await openData(prepareDataDir(folder).dataDir, packageRoot).$disconnect();
  fs.chmodSync(join(folder, name), 0o500);
  onTestFinished(() => fs.chmodSync(folder, 0o700));
  const before = contentsOf(folder);
  await expect(start(folder)).rejects.toThrow(`${join(folder, name)} is read-only`);
  expect(contentsOf(folder)).toEqual(before);
});
