import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import * as disk from "@/lib/platform/machines/disk";
import { asExpected } from "@/lib/base";
import { putBulk } from "@/lib/platform/db";
import { listEmergencies } from "@/lib/team/notifications";
import { setPaused } from "@/lib/team/settings";
import { openBelay } from "@/lib/testing/belay";
import { tendOwnDisk } from "./own-disk";

/** SQLite then fails as it does on a full disk. `npm run bench -- crash` fills a real one. */
const stopGrowth = (db) => db.$queryRaw`PRAGMA max_page_count = 1`;

test("with no room to grow, Belay works on in its reserve", async () => {
  const { ctx, command, approve, ended } = await openBelay();
  await tendOwnDisk(ctx);
  await stopGrowth(ctx.db);
  await putBulk(ctx.db, "x".repeat(10_000_000));
  const id = await command("touch home/note");
  await approve(id);
  expect((await ended(id)).status).toBe("finished");
});

test("a write that does not fit names the full disk", async () => {
  const { ctx } = await openBelay();
  await stopGrowth(ctx.db);
  const error = await ctx.transact((tx) => putBulk(tx, "x".repeat(1_000_000))).catch((it) => it);
  expect(asExpected(error)).toMatchObject({
    code: "unavailable",
    message: expect.stringMatching(/disk.*is full.*Free some space/),
  });
});

test("a command whose start cannot be recorded does not run", async () => {
  const { ctx, admin, practice, command, approve, ended } = await openBelay();
  await setPaused(ctx, admin, true);
  const id = await command("touch home/note");
  await approve(id);
  await ctx.db.$executeRaw`
    CREATE TRIGGER grow AFTER INSERT ON Event WHEN NEW.type = 'execution.started'
    BEGIN INSERT INTO Blob (digest, text) VALUES ('filler', zeroblob(10000000)); END`;
  await stopGrowth(ctx.db);
  await setPaused(ctx, admin, false);

  expect((await ended(id)).outcome).toMatch(/disk.*is full.*No command ran/);
  expect(existsSync(join(practice.cwd, "home/note"))).toBe(false);
});

test("the team is told of a full disk once, until it has room again", async () => {
  const { ctx } = await openBelay();
  const free = vi.spyOn(disk, "freeBytes").mockResolvedValue(0);
  onTestFinished(() => free.mockRestore());
  await tendOwnDisk(ctx);
  await tendOwnDisk(ctx);
  expect(await listEmergencies(ctx.db)).toMatchObject([{ message: { type: "disk.full" } }]);

  free.mockResolvedValue(1e9);
  await tendOwnDisk(ctx);
  expect(await listEmergencies(ctx.db)).toEqual([]);
});
