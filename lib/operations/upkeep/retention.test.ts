import { join } from "node:path";
import Database from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { readFields } from "@/lib/insight/views";
import { z } from "zod";
import { DELETED_TEXT, findBulk, getJson, putBulk, putJson } from "@/lib/platform/db";
import { migrate, openDatabase, readMigrations } from "@/lib/platform/storage";
import { verifyDatabase } from "@/lib/team/audit";
import { finishes, plans } from "@/lib/testing/answers";
import { openBelay, PACKAGE_ROOT } from "@/lib/testing/belay";
import { withDatabaseFile } from "@/lib/testing/database";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { applyRetention } from "./retention";

const BY_ID = { orderBy: { id: "asc" } } as const;
const daysAgo = (days) => new Date(Date.now() - days * 86_400_000);
const age = (db, days) =>
  db.blob.updateMany({ where: { usedAt: { not: null } }, data: { usedAt: daysAgo(days) } });

test("old output and prompts go, and the run, the audit chain and the ledger stay", async () => {
  const { ctx, ollama, task, approve, ended, setLimits } = await openBelay();
  ollama.script(plans("touch home/note; echo said"), finishes());
  const id = await task("leave a note");
  await approve(id);
  const before = await ended(id);
  const ledger = await ctx.db.modelCall.findMany();
  await age(ctx.db, 31);

  await applyRetention(ctx);
  expect((await ended(id)).steps[0].output).toBe("said\n");

  await setLimits({ retentionDays: 30 });
  await applyRetention(ctx);
  const after = await ended(id);
  expect(after.steps).toEqual([{ ...before.steps[0], output: DELETED_TEXT }]);
  expect(after.layout).toEqual(before.layout);
  const fields = (await Promise.all(after.trace.map((span) => readFields(ctx.db, span)))).flat();
  expect(fields).toContainEqual({ label: "Prompt", text: DELETED_TEXT });
  expect(await ctx.db.modelCall.findMany()).toEqual(ledger);
  const { fault, blobs } = await withDatabaseFile(ctx.config.dataDir, verifyDatabase);
  expect([fault ?? null, blobs.altered]).toEqual([null, 0]);
  expect(await ctx.db.event.count({ where: { type: "data.pruned" } })).toBe(1);
});

test("text stays while a newer run or a record shares it", async () => {
  const { ctx, setLimits } = await openBelay();
  const { db } = ctx;
  await setLimits({ retentionDays: 30 });
  const records = [await putJson(db, []), await putBulk(db, "{}")];
  await putBulk(db, "[]");
  await putJson(db, {});
  const shared = await putBulk(db, "again");
  await ctx.transact(async (tx) => {
    for (let n = 0; n < 250; n++) await putBulk(tx, `old ${n}`);
  });
  await age(db, 31);
  await putBulk(db, "again");

  await applyRetention(ctx);
  expect(await db.blob.count()).toBe(3);
  expect(await findBulk(db, shared)).toBe("again");
  expect(await Promise.all(records.map((digest) => getJson(db, digest, z.json())))).toEqual([
    [],
    {},
  ]);
});

test("an old cut prompt loses its text, and still counts", async () => {
  const { ctx, setLimits } = await openBelay();
  await setLimits({ retentionDays: 30 });
  const lost = [{ where: "system", text: "Keep backups." }];
  await ctx.db.cutPrompt.createMany({
    data: [31, 29].map((days) => ({ at: daysAgo(days), kind: "warned", message: "Cut", lost })),
  });
  await applyRetention(ctx);
  expect(await ctx.db.cutPrompt.findMany(BY_ID)).toMatchObject([{ lost: null }, { lost }]);
});

test("the output of a lost command goes once it was settled long ago", async () => {
  const { ctx, command, ended, setLimits } = await openBelay();
  await setLimits({ retentionDays: 30 });
  for (const [seq, days] of [
    [1000, 31],
    [1001, 29],
  ]) {
    const [{ id, runId }] = (await ended(await command("rm -r var/db"))).steps;
    await ctx.db.step.update({ where: { id }, data: { liveOutput: "begun" } });
    const settled = { type: "execution.settled", data: {}, actorKind: "system", hash: "h" };
    await ctx.db.event.create({ data: { ...settled, seq, at: daysAgo(days), runId, stepId: id } });
  }
  await applyRetention(ctx);
  expect((await ctx.db.step.findMany(BY_ID)).map((it) => it.liveOutput)).toEqual([
    DELETED_TEXT,
    "begun",
  ]);
});

test("text from before retention dates from the last event that names it", async () => {
  const migrations = readMigrations(PACKAGE_ROOT);
  const file = join(scratchFolder(), "belay.db");
  const raw = new Database(file);
  const at = migrations.findIndex(({ name }) => name.endsWith("_retention"));
  migrate(raw, migrations.slice(0, at));
  raw.exec(`
    INSERT INTO Blob VALUES ('assessment', '{}'), ('output', 'said');
    INSERT INTO Event (seq, at, type, data, actorKind, hash) VALUES
      (1, '2026-01-01T00:00:00.000+00:00', 'execution.ended', '{"outputDigest":"output"}', 'system', 'h'),
      (2, '2026-02-01T00:00:00.000+00:00', 'execution.ended', '{"outputDigest":"output"}', 'system', 'h'),
      (3, '2026-03-01T00:00:00.000+00:00', 'guard.checked', '{"assessmentDigest":"assessment"}', 'system', 'h'),
      (4, '2026-04-01T00:00:00.000+00:00', 'run.ended', 'damaged', 'system', 'h')`);

  const db = openDatabase(file, migrations);
  onTestFinished(() => db.$disconnect());
  expect(await db.blob.findMany({ orderBy: { digest: "asc" } })).toEqual([
    { digest: "assessment", text: "{}", usedAt: null },
    { digest: "output", text: "said", usedAt: new Date("2026-02-01T00:00:00Z") },
  ]);
});
