import { cpSync, existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { receiveAlerts } from "@/lib/operations/incidents";
import { Prisma } from "@/lib/platform/db";
import { connectSqlite, databaseFile, readMigrations, restoreBackup } from "@/lib/platform/storage";
import { verifyDatabase } from "@/lib/team/audit";
import { issueKey } from "@/lib/team/auth";
import { alertOf, webhookOf } from "@/lib/testing/alerts";
import { finishes, plans } from "@/lib/testing/answers";
import { openBelay, PACKAGE_ROOT as packageRoot } from "@/lib/testing/belay";
import { canServePostgres } from "@/lib/testing/postgres";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { servePostgresToAll } from "@/lib/testing/shared-postgres";
import { withClient } from "./connection";
import { withSqliteCopy } from "./export";
import { moveToPostgres } from "./move";
import { openPostgres } from "./open";

async function readAll(db) {
  const tables = {};
  for (const name of Object.keys(Prisma.ModelName)) {
    const rows = await db[name[0].toLowerCase() + name.slice(1)].findMany();
    const asText = (row) =>
      JSON.stringify(row, (_, it) => (typeof it === "bigint" ? `${it}n` : it));
    tables[name] = rows.map(asText).sort();
  }
  await db.$disconnect();
  return tables;
}

/** This release, with one more migration for each database. */
function makeNextRelease(sql = 'ALTER TABLE "Approval" ADD "next" TEXT;') {
  const next = scratchFolder();
  cpSync(join(packageRoot, "prisma"), join(next, "prisma"), { recursive: true });
  for (const parent of ["prisma/migrations", "prisma/postgres/migrations"]) {
    mkdirSync(join(next, parent, "9999_next"));
    writeFileSync(join(next, parent, "9999_next/migration.sql"), sql);
  }
  return next;
}

describe.skipIf(!canServePostgres())("with real PostgreSQL", () => {
  const server = servePostgresToAll();
  const open = (dataDir, DATABASE_URL) => openBelay({ dataDir, env: { DATABASE_URL } });
  const newPlace = async () => ({
    url: await server.newDatabase(),
    dataDir: scratchFolder(),
    packageRoot,
  });

  test("every row arrives, comes back in a backup, and a waiting approval carries on", async () => {
    const place = await newPlace();
    const { url, dataDir } = place;
    const before = await open(dataDir, "");
    const { db } = before.ctx;
    before.ollama.script(plans("echo café 🧗 > home/note; printf 'a\\0b'"), finishes());
    const done = await before.task("leave a note");
    await before.approve(done);
    await before.ended(done);
    const waiting = await before.command("echo ran >> home/count");
    await before.until(waiting, "waiting");
    await receiveAlerts(before.ctx, webhookOf([alertOf("a")]));
    await issueKey(before.ctx, "system", { role: "viewer", name: "Revoked" });
    await db.apiKey.deleteMany();
    await db.setting.create({ data: { key: "odd", value: { z: "\0 \ud83d", a: [1e21, null] } } });
    await db.budgetMonth.create({ data: { month: "2000-01", overallSpent: 2n ** 52n + 1n } });
    const sample = (at) => ({ hostId: 1, at: new Date(at), cpuPercent: at / 7 });
    await db.loadSample.createMany({ data: Array.from({ length: 450 }, (_, at) => sample(at)) });
    await expect(moveToPostgres(place)).rejects.toThrow("Another Belay is using");
    await before.close();

    const stored = await readAll(connectSqlite(databaseFile(dataDir)));
    const { rows, aside } = await moveToPostgres(place);
    expect(rows).toBe(Object.values(stored).flat().length);
    expect(await readAll(await openPostgres(place))).toEqual(stored);
    await withSqliteCopy(place, async (copy) => {
      expect((await verifyDatabase(databaseFile(copy))).fault).toBeUndefined();
      expect(await readAll(connectSqlite(databaseFile(copy)))).toEqual(stored);
    });
    expect(readdirSync(aside)).toEqual(expect.arrayContaining(["belay.db", "secret"]));
    await expect(open(dataDir, "")).rejects.toThrow("is in PostgreSQL. Set DATABASE_URL");

    const after = await open(dataDir, ` "${url}"\r\n`);
    await after.approve(waiting);
    expect((await after.ended(waiting)).status).toBe("finished");
    expect(await after.command("true")).toBe(waiting + 1);
    await issueKey(after.ctx, "system", { role: "viewer", name: "New" });
    expect(await after.ctx.db.apiKey.findMany()).toMatchObject([{ id: 2 }]);
    await expect(after.ctx.db.event.deleteMany()).rejects.toThrow("append-only");
  });

  test("a copy that fails leaves SQLite in use and PostgreSQL ready for another try", async () => {
    const place = await newPlace();
    const belay = await open(place.dataDir, "");
    await belay.ctx.db.$executeRaw`INSERT INTO Counter (name, value) VALUES ('huge', 1e12)`;
    await belay.close();
    await expect(moveToPostgres(place)).rejects.toThrow(/Nothing was copied.*out of range/);

    const again = await open(place.dataDir, place.url);
    expect(again.ctx.peers).toBeUndefined();
    await again.ctx.db.$executeRaw`DELETE FROM Counter WHERE name = 'huge'`;
    await again.close();
    expect((await moveToPostgres(place)).rows).toBeGreaterThan(0);
  });

  test("a database is refused unless it is empty or this folder's own", async () => {
    const [own, foreign, empty] = [await newPlace(), await newPlace(), await newPlace()];
    await (await open(own.dataDir, own.url)).close();
    await withClient(foreign.url, (client) => client.query("CREATE TABLE orders (id int)"));

    await expect(openPostgres(foreign)).rejects.toThrow("another program's tables, such as orders");
    await expect(openPostgres({ ...own, url: empty.url })).rejects.toThrow(
      "is empty, and not that of",
    );
    await expect(openPostgres({ ...empty, url: own.url })).rejects.toThrow("another data folder");
    const staging = await newPlace();
    await (await openPostgres(staging)).$disconnect();
    const mixed = { ...staging, url: own.url };
    await expect(openPostgres(mixed)).rejects.toThrow("is another Belay's");
    await expect(withSqliteCopy(mixed, () => null)).rejects.toThrow("is another Belay's");
    await (await open(empty.dataDir, "")).close();
    await expect(moveToPostgres({ ...empty, url: own.url })).rejects.toThrow("data already");

    const missing = own.url.replace("@", ":hunter2@") + "x";
    const refusal = await openPostgres({ ...own, url: missing }).catch((error) => error.message);
    expect(refusal).toMatch(/cannot be used \(database .* does not exist/);
    expect(refusal).not.toContain("hunter2");
  });

  test("an upgrade waits for the other processes, backs up first, and can be rolled back", async () => {
    const warn = vi.spyOn(console, "warn").mockImplementation(() => undefined);
    onTestFinished(() => warn.mockRestore());
    const place = await newPlace();
    const belay = await open(place.dataDir, place.url);
    const runId = await belay.command("echo ran >> home/count");
    await belay.until(runId, "waiting");
    const next = { ...place, packageRoot: makeNextRelease() };
    await expect(openPostgres(next)).rejects.toThrow("Another Belay is using");
    await belay.close();

    const broken = makeNextRelease('DROP TABLE "Vote"; SELECT nonsense');
    await expect(openPostgres({ ...place, packageRoot: broken })).rejects.toThrow("nonsense");
    expect(readdirSync(join(place.dataDir, "backups"))).toEqual([]);

    const { Approval } = await readAll(await openPostgres(next));
    expect(Approval).toEqual([expect.stringContaining('"status":"pending"')]);
    await expect(openPostgres(place)).rejects.toThrow("written by a newer Belay");

    const [, backup] = /restore (\S+)/.exec(warn.mock.calls[0][0]);
    const restored = await newPlace();
    restoreBackup(backup, restored.dataDir, readMigrations(packageRoot));
    await moveToPostgres(restored);
    const earlier = await open(restored.dataDir, restored.url);
    expect((await earlier.ended(runId)).status).toBe("cancelled");
    expect(existsSync(join(restored.dataDir, "practice/home/count"))).toBe(false);
  });
});
