import { join } from "node:path";
import Database from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { loadRun } from "@/lib/operations/runs";
import { PACKAGE_ROOT } from "@/lib/testing/belay";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { readMigrations } from "../migrations";
import { migrate } from "./migrate";
import { openDatabase } from "./open";

const migrations = readMigrations(PACKAGE_ROOT);
const NOW = "'2026-01-01T00:00:00.000+00:00'";

test.each(migrations.slice(0, -1).map(({ name }, index) => [name, index + 1]))(
  "a run that was stored at %s opens whole",
  async (_, applied) => {
    const file = join(scratchFolder(), "belay.db");
    const raw = new Database(file);
    migrate(raw, migrations.slice(0, applied));
    raw.exec(`
      INSERT INTO Host (name, kind, cwd, rulesFile) VALUES ('web-1', 'local', '/srv', '/srv/AGENTS.md');
      INSERT INTO User (id, name, email, role, updatedAt) VALUES ('u', 'Ada', 'a@example.com', 'approver', ${NOW});
      INSERT INTO Run (id, kind, title, status, outcome, hostId, requesterId, searchText, endedAt)
        VALUES (7, 'task', 'tidy', 'finished', 'Done.', 1, 'u', 'tidy', ${NOW});
      INSERT INTO Step (runId, position, status, command) VALUES (7, 1, 'succeeded', 'rm a');
      INSERT INTO Job (runId) VALUES (7);`);
    const isChained = migrations.slice(0, applied).some(({ name }) => /audit_chain/.test(name));
    raw.exec(`
      INSERT INTO Event (seq, at, type, data, runId, stepId, actorKind${isChained ? ", hash" : ""})
        VALUES (1, ${NOW}, 'run.started', '{"title":"tidy"}', 7, 1, 'system'${isChained ? ", 'h'" : ""})`);
    const rows = () =>
      ["Host", "User", "Run", "Step", "Job", "Event"].map((table) =>
        raw.prepare(`SELECT * FROM ${table} LIMIT 1`).all(),
      );
    const before = rows();

    const db = openDatabase(file, migrations);
    onTestFinished(() => db.$disconnect());
    expect(rows()).toMatchObject(before);
    expect(raw.prepare("PRAGMA foreign_key_check").all()).toEqual([]);
    expect(await loadRun(db, 7)).toMatchObject({
      requester: { name: "Ada" },
      steps: [{ command: "rm a" }],
    });
  },
);

test("an alert that fires at the upgrade counts as just sent, and its incident keeps its key", async () => {
  const file = join(scratchFolder(), "belay.db");
  const raw = new Database(file);
  const applied = migrations.findIndex(({ name }) => name.endsWith("quiet_alerts"));
  migrate(raw, migrations.slice(0, applied));
  raw.exec(`
    INSERT INTO Incident (id, title, severity, origin, openKey) VALUES (1, 'Disk', 'warning', 'alert', 'rule:1');
    INSERT INTO Alert (incidentId, fingerprint, startsAt, resolvedAt, labels, annotations)
      VALUES (1, 'firing', ${NOW}, NULL, '{}', '{}'), (1, 'ended', ${NOW}, ${NOW}, '{}', '{}');`);

  const beforeUpgrade = new Date(Date.now() - 1000);
  const db = openDatabase(file, migrations);
  onTestFinished(() => db.$disconnect());
  const heard = await db.alert.findMany({ where: { heardAt: { gt: beforeUpgrade } } });
  expect(heard).toMatchObject([{ fingerprint: "firing", resolvedAt: null }]);
  expect(heard[0]?.heardAt?.getTime()).toBeLessThanOrEqual(Date.now());
  expect(await db.alert.count()).toBe(2);
  expect(await db.incident.findMany()).toMatchObject([{ openKey: "rule:1", firstKey: "rule:1" }]);
});

test("maps that a model made while it was left to think become outdated", async () => {
  const file = join(scratchFolder(), "belay.db");
  const raw = new Database(file);
  const applied = migrations.findIndex(({ name }) => name.endsWith("outdated_measurements"));
  migrate(raw, migrations.slice(0, applied));
  raw.exec("INSERT INTO Host (name, kind, cwd, rulesFile) VALUES ('web-1', 'local', '/', '/a.md')");
  const thinking = ["qwen3:8b", "hf.co/Qwen/Qwen3-1.7B-GGUF", "deepseek-r1:7b"];
  const insert = raw.prepare(`
    INSERT INTO Measurement (kind, status, cause, hostId, design, model, modelDigest, window, method, calls, callsDone, estimateMs)
      VALUES ('map', 'done', 'person', 1, '{}', ?, 'd', 4096, 'logprobs', 1, 1, 0)`);
  for (const model of [...thinking, "qwen3:4b-instruct", "llama3.2"]) insert.run([model]);

  const db = openDatabase(file, migrations);
  onTestFinished(() => db.$disconnect());
  const outdated = await db.measurement.findMany({ where: { problem: { contains: "think" } } });
  expect(outdated.map(({ model }) => model)).toEqual(thinking);
});
