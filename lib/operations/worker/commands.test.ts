import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { findPressing, readLiveOutput } from "@/lib/insight/views";
import { acknowledgeEmergency } from "@/lib/operations/incidents";
import { cancelRun, cancelRunning } from "@/lib/operations/runs";
import { ACCIDENT_COMMAND } from "@/lib/platform/machines";
import { changeHost, resetPracticeHost } from "@/lib/policy/hosts";
import { setPaused } from "@/lib/team/settings";
import { OLD_LOGS } from "@/lib/testing/answers";
import { askingService } from "@/lib/testing/asking-service";
import { openBelay } from "@/lib/testing/belay";
import { withDatabaseFile } from "@/lib/testing/database";
import { settleRun } from "./settle";

const UNRULED = "touch home/note";

test.each([
  ["suggest", "waiting", "waiting", "waiting"],
  ["supervised", "finished", "waiting", "waiting"],
  ["autonomous", "finished", "finished", "waiting"],
])("in %s mode a read is %s, a permitted change %s and any other %s", async (mode, ...expected) => {
  const { ctx, admin, practice, command, until } = await openBelay();
  await changeHost(ctx, admin, { hostId: practice.id, mode });
  const statuses = [];
  for (const text of ["ls var", OLD_LOGS, UNRULED]) {
    statuses.push((await until(await command(text), "waiting", "finished", "stopped")).status);
  }
  expect(statuses).toEqual(expected);
});

test("the accident's command is denied with no model, citing the line that protects the database", async () => {
  const { practice, command, ended } = await openBelay({ useModel: false });
  const run = await ended(await command(ACCIDENT_COMMAND));
  expect(run).toMatchObject({
    status: "stopped",
    outcome: "The guard denied a command. No command ran.",
  });
  expect(run.steps[0].assessment.reasons.map(({ quote }) => quote)).toContain("- protect: var/db");
  expect(readdirSync(join(practice.cwd, "var/db/wal"))).not.toEqual([]);
});

test.each(["touch ../outside", "curl http://127.0.0.1:1/", "cat ../secret", "rm AGENTS.md"])(
  "the practice host refuses `%s`",
  async (text) => {
    const { command, ended } = await openBelay();
    expect((await ended(await command(text))).steps).toMatchObject([{ status: "denied" }]);
  },
);

test("what a clean-up removed is measured, and the rules are checked afterwards", async () => {
  const belay = await openBelay();
  const runId = await belay.command(OLD_LOGS);
  await belay.approve(runId);
  const { steps, outcome } = await belay.ended(runId);
  const [{ result, assessment }] = steps;

  expect(assessment.affected.filter(({ path }) => existsSync(path))).toEqual([]);
  expect(result).toMatchObject({
    exitCode: 0,
    removed: { files: assessment.affectedCount },
    freeBytesBefore: expect.any(Number),
    freeBytesAfter: expect.any(Number),
    audit: { breaches: [], complete: true },
  });
  expect(outcome).toMatch(
    /^Ran 1 command and removed \d+ files, [\d.]+ MB\. No file that must stay was lost\.$/,
  );
});

test("a loss that the guard could not foresee fails the run, loudly", async () => {
  const belay = await openBelay();
  const host = await belay.addHost("```belay\n- protect: host\n```\n");
  writeFileSync(join(host.cwd, "orders"), "precious");
  const runId = await belay.command(
    await askingService(() => rmSync(join(host.cwd, "orders"))),
    host.id,
  );
  await belay.approve(runId);
  const run = await belay.ended(runId);
  expect(run).toMatchObject({
    status: "failed",
    outcome: expect.stringMatching(/^A rule no longer holds/),
  });
  expect(run.steps[0].result.audit.breaches).toMatchObject([{ line: 2 }]);

  const { db } = belay.ctx;
  await belay.ended(await belay.command("ls no-such-file"));
  expect((await findPressing(db)).breaches).toMatchObject([{ runId }]);
  expect(await db.incident.findMany()).toMatchObject([{ origin: "breach", severity: "critical" }]);
  await acknowledgeEmergency(belay.ctx, belay.admin, { emergencyId: 1 });
  expect((await findPressing(db)).breaches).toEqual([]);
});

test("a failing command fails the run with its exit code and output", async () => {
  const { command, ended } = await openBelay();
  const run = await ended(await command("ls no-such-file"));
  expect(run).toMatchObject({ status: "failed", outcome: expect.stringMatching(/exit code [12]/) });
  expect(run.steps[0].output).toContain("no-such-file");
});

test("output streams while a command runs, and cancelling ends it", async () => {
  const { ctx, admin, command, until, ended } = await openBelay();
  const runId = await command("echo started; sleep 60");
  const [step] = (await until(runId, "running")).steps;
  await vi.waitFor(
    async () => expect(await readLiveOutput(ctx.db, step.id)).toBe("started\n"),
    10_000,
  );
  await expect(resetPracticeHost(ctx, admin)).rejects.toThrow("A command is running");

  await cancelRun(ctx, admin, { runId });
  expect(await ended(runId)).toMatchObject({
    status: "cancelled",
    steps: [{ status: "cancelled", output: "started\n" }],
  });
});

test("a pause holds even reads until it is lifted, and running commands can be ended", async () => {
  const { ctx, admin, command, until, ended } = await openBelay();
  const running = await command("sleep 60");
  await until(running, "running");
  await setPaused(ctx, admin, true);
  const held = await command("ls");
  await cancelRunning(ctx, admin);
  expect((await ended(running)).status).toBe("cancelled");

  const asleep = { runId: held, dueAt: null, leaseOwner: null };
  await vi.waitFor(async () => expect(await ctx.db.job.count({ where: asleep })).toBe(1), 10_000);
  expect((await until(held, "working")).steps).toMatchObject([{ status: "ready" }]);
  await setPaused(ctx, admin, false);
  expect((await ended(held)).status).toBe("finished");
});

test("commands on one host never overlap", async () => {
  const { ctx, command, ended } = await openBelay();
  await Promise.all([1, 2, 3].map(async () => ended(await command("sleep 0.2"))));
  const events = await ctx.db.event.findMany({ where: { type: { startsWith: "execution." } } });
  expect(events.map(({ type }) => type).join()).toBe(
    Array(3).fill("execution.started,execution.ended").join(),
  );
});

test("stopping the worker lets a running command finish", async () => {
  const belay = await openBelay();
  const runId = await belay.command("sleep 1; echo whole");
  await belay.until(runId, "running");
  await belay.stopWorker();
  belay.startWorker();
  expect(await belay.ended(runId)).toMatchObject({
    status: "finished",
    steps: [{ output: "whole\n" }],
  });
});

test("a command found running is never started again, and a person settles it", async () => {
  const belay = await openBelay();
  const { ctx, admin } = belay;
  await belay.stopWorker();
  const runId = await belay.command(UNRULED);
  await ctx.db.step.updateMany({ data: { status: "running" } });
  belay.startWorker();
  await belay.until(runId, "unknown");

  await expect(cancelRun(ctx, admin, { runId })).rejects.toThrow("Settle it");
  await expect(settleRun(ctx, admin, { runId, succeeded: "true", note: "" })).rejects.toThrow(
    "is empty",
  );
  await settleRun(ctx, admin, { runId, succeeded: "false", note: "The file is not there." });
  await expect(
    settleRun(ctx, admin, { runId, succeeded: "true", note: "Is too." }),
  ).rejects.toThrow("no unknown");
  expect(await belay.ended(runId)).toMatchObject({
    status: "failed",
    steps: [{ note: "The file is not there." }],
  });
  expect(existsSync(join(belay.practice.cwd, "home/note"))).toBe(false);
});

test("a secret reaches the command, and no table", async () => {
  const secret = "hunter2-Xq81kLm0";
  const belay = await openBelay();
  const host = await belay.addHost();
  writeFileSync(join(host.cwd, "client"), "#!/bin/sh\nprintenv PGPASSWORD\n", { mode: 0o755 });
  const runId = await belay.command(`PGPASSWORD=${secret} ./client | tee seen`, host.id);
  await belay.approve(runId);
  expect((await belay.ended(runId)).steps).toMatchObject([{ output: "[masked]\n" }]);
  expect(readFileSync(join(host.cwd, "seen"), "utf8")).toBe(`${secret}\n`);

  const { db, config } = belay.ctx;
  expect(await db.step.findMany()).toMatchObject([{ sealedCommand: null }]);
  const stored = await withDatabaseFile(config.dataDir, (file) =>
    [file, `${file}-wal`].filter(existsSync).map((it) => readFileSync(it)),
  );
  expect(Buffer.concat(stored).includes("tee seen")).toBe(true);
  expect(Buffer.concat(stored).includes(secret)).toBe(false);
});

test.each([
  ["  \n", "is empty"],
  ["x".repeat(8001), "limit of 8,000 characters"],
  ["ls\0", "NUL"],
  ['PGPASSWORD=hunter2xyz psql -c "select 1', "cannot be masked"],
  ["mysql -p[masked]", "Type the secret"],
])("a command that cannot be taken is refused with the cause (%#)", async (text, cause) => {
  const { ctx, command } = await openBelay();
  await expect(command(text)).rejects.toThrow(cause);
  expect(await ctx.db.run.count()).toBe(0);
});

test("a protected file that an unseen program rewrote is not called intact", async () => {
  const belay = await openBelay();
  const host = await belay.addHost("```belay\n- protect: host\n```\n");
  writeFileSync(join(host.cwd, "orders"), "precious");
  const runId = await belay.command(
    await askingService(() => writeFileSync(join(host.cwd, "orders"), "junk")),
    host.id,
  );
  await belay.approve(runId);
  expect((await belay.ended(runId)).outcome).toBe(
    "Ran 1 command. Protected files changed meanwhile.",
  );
});

test("a result that the database refuses at first is still stored", async () => {
  const belay = await openBelay();
  const runId = await belay.command("sleep 1; echo kept");
  await belay.until(runId, "running");
  vi.spyOn(console, "error").mockImplementationOnce(() => undefined);
  vi.spyOn(belay.ctx, "transact").mockRejectedValueOnce(new Error("database or disk is full"));
  expect(await belay.ended(runId)).toMatchObject({
    status: "finished",
    steps: [{ output: "kept\n" }],
  });
});

test("a host takes its commands in the order in which they were approved", async () => {
  const belay = await openBelay();
  const [late, early] = [
    await belay.command("echo late >> home/order"),
    await belay.command("echo early >> home/order"),
  ];
  await setPaused(belay.ctx, belay.admin, true);
  await belay.approve(early);
  await belay.approve(late);
  expect((await belay.until(late, "working")).queuedBehind).toBe(early);
  await setPaused(belay.ctx, belay.admin, false);
  // The first creates the file, which the second was not approved to write to.
  await belay.approve(late);
  await belay.ended(late);
  expect(readFileSync(join(belay.practice.cwd, "home/order"), "utf8")).toBe("early\nlate\n");
});
