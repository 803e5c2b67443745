import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, onTestFinished, test, vi } from "vitest";
import { wake } from "@/lib/platform/jobs";
import { verifyDatabase } from "@/lib/team/audit";
import { createResetLink } from "@/lib/team/auth";
import { pausedBy, readValue, setPaused } from "@/lib/team/settings";
import { openBelay, PACKAGE_ROOT } from "@/lib/testing/belay";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { makeBackup } from "./backup";
import { databaseFile, prepareDataDir } from "./folder";
import { readMigrations } from "./migrations";
import { openData } from "./open";
import { restoreBackup } from "./restore";
import { migrate } from "./sqlite/migrate";

const migrations = readMigrations(PACKAGE_ROOT);
const backUp = ({ ctx }) => makeBackup(ctx.config.dataDir, join(scratchFolder(), "odd #1?"));
const query = (folder, sql) => new Database(databaseFile(folder)).prepare(sql).raw().all().flat();

function openRestored(backup) {
  const dataDir = join(scratchFolder(), "new");
  restoreBackup(backup, dataDir, migrations);
  return openBelay({ dataDir });
}

/** A stopped Belay's folder, with one counter to tell it by. */
function stoppedData(name, applied = migrations) {
  const { dataDir } = prepareDataDir(scratchFolder());
  const raw = new Database(databaseFile(dataDir));
  migrate(raw, applied);
  raw.exec(`INSERT INTO Counter (name, value) VALUES ('${name}', 1)`);
  raw.close();
  return dataDir;
}

test("a backup of a running Belay restores whole, and only its owner can read it", async () => {
  const belay = await openBelay();
  const run = await belay.ended(await belay.command("echo kept"));
  const backup = backUp(belay);
  await belay.ended(await belay.command("echo later"));

  const restored = await openRestored(backup);
  expect(await restored.ctx.db.run.count()).toBe(1);
  expect((await restored.ended(run.id)).steps).toEqual(run.steps);
  expect(restored.ctx.config.secret).toBe(belay.ctx.config.secret);
  expect((await verifyDatabase(databaseFile(restored.ctx.config.dataDir))).fault).toBeFalsy();
  expect(readdirSync(backup)).toEqual(["belay.db", "secret"]);
  for (const name of ["", "belay.db", "secret"])
    expect(statSync(join(backup, name)).mode & 0o077).toBe(0);
});

test("a restored Belay starts paused, and runs nothing that was open in the backup", async () => {
  const belay = await openBelay();
  const host = await belay.addHost();
  await setPaused(belay.ctx, belay.admin, true);
  const approved = await belay.command("echo ran >> count", host.id);
  await belay.approve(approved);
  const waiting = await belay.command("echo ran >> other", host.id);
  await belay.pendingApproval(waiting);
  await belay.stopWorker();
  await setPaused(belay.ctx, belay.admin, false);
  const backup = backUp(belay);
  belay.startWorker();
  await belay.ended(approved);

  const { ctx, admin, ended, command } = await openRestored(backup);
  expect(await pausedBy(ctx.db)).toMatch(/^a restore of the backup of 2/);
  await setPaused(ctx, admin, false);
  for (const id of [approved, waiting]) {
    expect(await ended(id)).toMatchObject({
      status: "cancelled",
      outcome: expect.stringContaining("More may have run since"),
      steps: [{ status: "cancelled", approval: { status: "void" } }],
    });
  }
  expect(await ctx.db.event.count({ where: { type: "approval.voided" } })).toBe(2);
  expect((await ended(await command("cat count", host.id))).steps[0].output).toBe("ran\n");
});

test("a release that knows nothing of backups runs none of a backup's commands either", async () => {
  const belay = await openBelay();
  const host = await belay.addHost();
  await setPaused(belay.ctx, belay.admin, true);
  const id = await belay.command("touch ran", host.id);
  await belay.approve(id);
  const backup = backUp(belay);
  const resume = `UPDATE Setting SET value = '{"by":null}' WHERE key = 'pause'`;
  new Database(databaseFile(backup)).exec(resume);

  const { ctx, ended } = await openBelay({ dataDir: backup });
  await wake(ctx.db);
  expect((await ended(id)).status).toBe("cancelled");
  expect(existsSync(join(host.cwd, "ran"))).toBe(false);
  expect(await ctx.db.event.count({ where: { type: "data.restored" } })).toBe(0);
});

test("an alert rule's task that was queued in the backup is not started", async () => {
  const belay = await openBelay();
  const incident = { create: { title: "Full", severity: "critical", origin: "alert" } };
  await belay.ctx.db.analysis.create({ data: { incident, ruleId: 1 } });
  const { db } = (await openRestored(backUp(belay))).ctx;
  expect(await db.analysis.count({ where: { endedAt: null } })).toBe(0);
  expect(await db.event.count({ where: { type: "incident.task_skipped" } })).toBe(1);
});

test("a command that was running in the backup has an unknown outcome", async () => {
  const belay = await openBelay();
  const id = await belay.command("sleep 1; touch home/done");
  await belay.approve(id);
  await belay.until(id, "running");
  const restored = await openRestored(backUp(belay));
  expect((await restored.until(id, "unknown")).steps).toMatchObject([{ status: "unknown" }]);
});

test("a backup that was copied into place by hand starts paused too, with no link left", async () => {
  const belay = await openBelay();
  await createResetLink(belay.ctx, "admin@example.com");
  const dataDir = scratchFolder();
  cpSync(backUp(belay), dataDir, { recursive: true });

  const { ctx } = await openBelay({ dataDir });
  expect(await pausedBy(ctx.db)).not.toBeNull();
  expect(await ctx.db.link.count()).toBe(0);
  expect(await readValue(ctx.db, "pause")).not.toHaveProperty("backedUpAt");
  expect(await pausedBy(belay.ctx.db)).toBeNull();
});

test("a restore moves the present data aside, from where it can be restored in turn", () => {
  const dataDir = stoppedData("present");
  mkdirSync(join(dataDir, "undo/7"), { recursive: true });
  const backup = makeBackup(stoppedData("earlier"), scratchFolder());
  chmodSync(databaseFile(backup), 0o400);

  const replaced = restoreBackup(databaseFile(backup), dataDir, migrations);
  expect(query(dataDir, "SELECT name FROM Counter")).toEqual(["earlier"]);
  expect(existsSync(join(dataDir, "undo"))).toBe(false);
  expect(existsSync(join(replaced, "undo/7"))).toBe(true);

  restoreBackup(replaced, dataDir, migrations);
  expect(query(dataDir, "SELECT name FROM Counter")).toEqual(["present"]);
  expect(query(dataDir, "SELECT key FROM Setting")).toEqual(["pause"]);
});

test.each([
  ["cut short", (file) => truncateSync(file, 20_000), /not restored. It is damaged/],
  ["empty", (file) => truncateSync(file, 0), /belay.db is missing or empty/],
  ["no database", (file) => writeFileSync(file, "text ".repeat(500)), /not a database/],
  [
    "from a newer Belay",
    (file) => migrate(new Database(file), [...migrations, { name: "9_next", sql: "" }]),
    /newer Belay/,
  ],
])("a backup that is %s changes nothing", (_, spoil, message) => {
  const dataDir = stoppedData("present");
  const before = readFileSync(databaseFile(dataDir));
  const backup = makeBackup(stoppedData("earlier"), scratchFolder());
  spoil(databaseFile(backup));

  expect(() => restoreBackup(backup, dataDir, migrations)).toThrow(message);
  expect(readFileSync(databaseFile(dataDir)).equals(before)).toBe(true);
  expect(readdirSync(dataDir).filter((name) => name !== "lock")).toEqual(["belay.db", "secret"]);
});

test("nothing is restored under a running Belay", async () => {
  const belay = await openBelay();
  expect(() => restoreBackup(backUp(belay), belay.ctx.config.dataDir, migrations)).toThrow(
    /Another Belay is using.*Stop it/,
  );
});

test("a backup that fails leaves no part of itself", () => {
  const dataDir = stoppedData("damaged");
  truncateSync(databaseFile(dataDir), 20_000);
  const parent = scratchFolder();
  expect(() => makeBackup(dataDir, parent)).toThrow(/No backup could be made.*malformed/);
  expect(readdirSync(parent)).toEqual([]);
});

test("an upgrade is backed up first, and the last three such backups are kept", async () => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => undefined);
  onTestFinished(() => warn.mockRestore());
  const dataDir = stoppedData("old", migrations.slice(0, -1));
  const earlier = ["before-upgrade-1", "before-upgrade-10", "before-upgrade-11", "belay-1"];
  for (const name of earlier) mkdirSync(join(dataDir, "backups", name), { recursive: true });

  await openData(dataDir, PACKAGE_ROOT).$disconnect();
  await openData(dataDir, PACKAGE_ROOT).$disconnect();
  const [[backup]] = warn.mock.calls.map(([line]) => line.split(" ").slice(-1));
  expect(warn).toHaveBeenCalledOnce();
  const applied = "SELECT count(*) FROM _prisma_migrations";
  expect(query(backup, applied)).toEqual([migrations.length - 1]);
  expect(query(dataDir, applied)).toEqual([migrations.length]);
  expect(readdirSync(join(dataDir, "backups")).filter((it) => earlier.includes(it))).toEqual(
    earlier.slice(1),
  );
});

test("with no backup there is no upgrade", () => {
  const dataDir = stoppedData("old", migrations.slice(0, -1));
  writeFileSync(join(dataDir, "backups"), "in the way");
  expect(() => openData(dataDir, PACKAGE_ROOT)).toThrow("No backup could be made");
  expect(query(dataDir, "SELECT 1 FROM _prisma_migrations")).toHaveLength(migrations.length - 1);
});

test("an upgrade that fails leaves no backup behind", () => {
  const dataDir = stoppedData("old");
  const next = scratchFolder();
  cpSync(join(PACKAGE_ROOT, "prisma"), join(next, "prisma"), { recursive: true });
  mkdirSync(join(next, "prisma/migrations/9_bad"));
  writeFileSync(join(next, "prisma/migrations/9_bad/migration.sql"), "NONSENSE");
  expect(() => openData(dataDir, next)).toThrow("syntax error");
  expect(readdirSync(join(dataDir, "backups"))).toEqual([]);
});
