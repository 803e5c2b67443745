import { writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { waiveRule } from "@/lib/operations/runs";
import { getHost } from "@/lib/platform/db";
import { loadRules } from "@/lib/platform/machines";
import { migrate, openDatabase, readMigrations } from "@/lib/platform/storage";
import { assess } from "@/lib/policy/assessment";
import { openBelay, PACKAGE_ROOT } from "@/lib/testing/belay";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { changeHost } from "./save-host";

test("a new host denies every way to another user until an admin allows it, on record", async () => {
  const { ctx, admin, addHost, practice, command, ended } = await openBelay();
  const host = await addHost();
  const rules = await loadRules(host.rulesFile);
  const check = async (text) => assess(ctx, await getHost(ctx.db, host.id), rules, text);
  writeFileSync(join(host.cwd, "job.sh"), "sudo ls\n");
  const denial = {
    verdict: "deny",
    reasons: [{ message: expect.stringContaining("May use sudo") }],
  };
  const ways = ["sudo ls", "doas ls", "su -c ls", "/usr/bin/sudo -A ls", "pkexec ls", "sh job.sh"];
  for (const text of ways) expect(await check(text), text).toMatchObject(denial);
  expect((await check("echo sudo")).verdict).toBe("allow");

  const [{ id: stepId }] = (await ended(await command("sudo ls", host.id))).steps;
  await expect(waiveRule(ctx, admin, { stepId, reason: "Urgent" })).rejects.toThrow(
    "other grounds",
  );

  await changeHost(ctx, admin, { ...host, hostId: host.id, maySudo: "true" });
  expect((await check("sudo ls")).verdict).toBe("allow");
  const saves = await ctx.db.event.findMany({ where: { type: "host.saved" } });
  expect(saves.map(({ data }) => data)).toMatchObject([{ maySudo: false }, { maySudo: true }]);
  await expect(
    changeHost(ctx, admin, { hostId: practice.id, mode: "suggest", maySudo: "true" }),
  ).rejects.toThrow("never uses sudo");
});

test("a database of the first release keeps every row, and its local hosts keep sudo", async () => {
  const file = join(scratchFolder(), "belay.db");
  const migrations = readMigrations(PACKAGE_ROOT);
  const raw = new Database(file);
  migrate(raw, migrations.slice(0, 1));
  raw.exec(`
    INSERT INTO Host (id, name, kind, mode, cwd, rulesFile, approversWaive) VALUES
      (1, 'practice', 'practice', 'supervised', '/p', '/p/AGENTS.md', false),
      (7, 'web-1', 'local', 'autonomous', '/srv', '/srv/AGENTS.md', true);
    INSERT INTO User (id, name, email, updatedAt) VALUES ('u', 'Ada', 'ada@example.com', current_timestamp);
    INSERT INTO Run (kind, title, status, hostId, requesterId, searchText)
      VALUES ('command', 'df -h', 'finished', 7, 'u', 'df -h');
    INSERT INTO Waiver (runId, position, ruleVersion, line, statement, reason)
      VALUES (1, 0, 'abc', 3, '- forbid: df', 'Needed.');`);
  const rowsOf = (table) => raw.prepare(`SELECT * FROM ${table} ORDER BY id`).all();
  const before = ["Host", "Run", "User"].map(rowsOf);

  const db = openDatabase(file, migrations);
  onTestFinished(() => db.$disconnect());
  expect(["Host", "Run", "User"].map(rowsOf)).toMatchObject(before);
  expect(await db.host.findMany({ include: { runs: true } })).toMatchObject([
    { name: "practice", maySudo: false, runs: [] },
    { name: "web-1", maySudo: true, runs: [{ title: "df -h" }] },
  ]);
  expect(await db.waiver.findMany()).toMatchObject([{ file: null, line: 3, ruleVersion: "abc" }]);
});
