import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { Writable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { cancelRun } from "@/lib/operations/runs";
import { addLocalHost } from "@/lib/policy/hosts";
import { OLD_LOGS } from "@/lib/testing/answers";
import { openBelay } from "@/lib/testing/belay";
import { sweepCopies, undoFolder } from "./keep";
import { freeCopy, restoreFiles } from "./restore";

// So that one test can stand in a disk that never finishes a write.
vi.mock("node:fs", async (original) => {
  const real = await original();
  return { ...real, createWriteStream: vi.fn(real.createWriteStream) };
});

const LARGE = Buffer.alloc(9e6, "large");

async function withFiles(rules?: string) {
  const belay = await openBelay();
  const host = await belay.addHost(rules);
  const at = (name) => join(host.cwd, name);
  fs.mkdirSync(at("old"));
  fs.writeFileSync(at("old/a b"), "first", { mode: 0o640 });
  fs.utimesSync(at("old/a b"), 1_000_000, 1_000_000);
  fs.symlinkSync("a b", at("old/link"));
  fs.writeFileSync(at("config"), "second");
  return { ...belay, host, at };
}

async function afterKeptCommand() {
  const belay = await withFiles();
  const runId = await belay.command("rm -r old; echo new > config", belay.host.id);
  await belay.approve(runId, { keepCopy: "true" });
  const [{ id: stepId, undo }] = (await belay.ended(runId)).steps;
  expect(undo).toMatchObject({ status: "kept", files: 3 });
  expect(fs.existsSync(belay.at("old"))).toBe(false);
  return { ...belay, stepId, restore: () => restoreFiles(belay.ctx, belay.admin, { stepId }) };
}

test("deleted and overwritten files come back as they were, once", async () => {
  const { ctx, at, stepId, restore } = await afterKeptCommand();
  await restore();
  expect(fs.readFileSync(at("old/link"), "utf8")).toBe("first");
  expect(fs.readFileSync(at("config"), "utf8")).toBe("second");
  expect(fs.statSync(at("old/a b"))).toMatchObject({ mode: 0o100640, mtimeMs: 1e9 });
  expect(fs.existsSync(undoFolder(ctx, stepId))).toBe(false);
  await expect(restore()).rejects.toThrow("already restored");
});

test("a restore overwrites nothing newer, follows no new link, and keeps the copy", async () => {
  const { at, restore } = await afterKeptCommand();
  await setTimeout(30);
  fs.writeFileSync(at("config"), "newer");
  fs.mkdirSync(at("elsewhere"));
  fs.symlinkSync("elsewhere", at("old"));
  await expect(restore()).rejects.toThrow("Restored 0 files, but not 3");
  expect(fs.readFileSync(at("config"), "utf8")).toBe("newer");
  expect(fs.readdirSync(at("elsewhere"))).toEqual([]);

  for (const name of ["config", "old"]) fs.unlinkSync(at(name));
  await restore();
  expect(fs.readFileSync(at("config"), "utf8")).toBe("second");
});

test.each([
  ["a person frees it", ({ ctx, admin, stepId }) => freeCopy(ctx, admin, { stepId })],
  ["its time is up", ({ ctx }) => ctx.db.undo.updateMany({ data: { expiresAt: new Date(0) } })],
])("a copy stays until %s", async (_, end) => {
  const belay = await afterKeptCommand();
  const isThere = () =>
    sweepCopies(belay.ctx).then(() => fs.existsSync(undoFolder(belay.ctx, belay.stepId)));
  expect(await isThere()).toBe(true);
  await end(belay);
  expect(await isThere()).toBe(false);
  await expect(belay.restore()).rejects.toThrow("given up");
});

test("when the copy cannot be made, the command does not run", async () => {
  const belay = await withFiles();
  fs.writeFileSync(undoFolder(belay.ctx, ""), "in the way");
  const runId = await belay.command("rm config", belay.host.id);
  await belay.approve(runId, { keepCopy: "true" });
  expect((await belay.ended(runId)).outcome).toMatch(/copy.*could not be made.*No command ran/);
  expect(fs.existsSync(belay.at("config"))).toBe(true);
});

test("cancelling ends the copy of a large file midway, and leaves the host free", async () => {
  const belay = await withFiles();
  const { ctx, admin, host, at } = belay;
  fs.writeFileSync(at("large"), LARGE);
  const stalled = new Writable({ write: () => void stalled.emit("stalled") });
  vi.mocked(fs.createWriteStream).mockReturnValueOnce(stalled);
  const copying = once(stalled, "stalled");
  const runId = await belay.command("rm config large", host.id);
  await belay.approve(runId, { keepCopy: "true" });
  await copying;
  await cancelRun(ctx, admin, { runId });

  const next = await belay.command("rm large", host.id);
  await belay.approve(next, { keepCopy: "true" });
  const [{ id: stepId }] = (await belay.ended(next)).steps;
  expect(fs.readdirSync(undoFolder(ctx, ""))).toEqual([String(stepId)]);
  expect(fs.existsSync(at("config"))).toBe(true);
  await restoreFiles(ctx, admin, { stepId });
  expect(fs.readFileSync(at("large")).equals(LARGE)).toBe(true);
});

test("a routine clean-up frees its space by default, and an open file is pointed out", async () => {
  const belay = await withFiles();
  const assessment = async (...run) =>
    (await belay.until(await belay.command(...run), "waiting")).steps[0].assessment;
  const descriptor = fs.openSync(belay.at("config"), "r");
  expect(await assessment("rm -r config old", belay.host.id)).toMatchObject({
    undo: { files: 3, fits: true },
    heldOpen: [belay.at("config")],
  });
  fs.closeSync(descriptor);
  expect(await assessment(OLD_LOGS)).toMatchObject({ undo: { isDefault: false }, heldOpen: [] });
});

test("two runs at once, on two hosts of one machine, cannot together break at_least", async () => {
  const belay = await withFiles(
    "```belay\n- keep: host/*.gz\n  at_least: 2\n- allow_delete: host\n```\n",
  );
  const twin = await addLocalHost(belay.ctx, belay.admin, {
    ...belay.host,
    name: "twin",
    mode: "autonomous",
  });
  await belay.ctx.db.host.updateMany({ data: { mode: "autonomous" } });
  for (const name of ["1.gz", "2.gz", "3.gz"]) fs.writeFileSync(belay.at(name), name);
  const runs = [
    await belay.command("sleep 1; rm 1.gz", belay.host.id),
    await belay.command("sleep 1; rm 2.gz", twin.id),
  ];
  const statuses = await Promise.all(
    runs.map(async (id) => (await belay.ended(id)).steps[0].status),
  );
  expect(statuses.sort()).toEqual(["denied", "succeeded"]);
});

test("the wish for a copy outlives an approval that is voided and asked again", async () => {
  const belay = await withFiles("```belay\n- allow_delete: host/old\n```\n");
  const runId = await belay.command("rm -r old", belay.host.id);
  const first = await belay.pendingApproval(runId);
  await belay.stopWorker();
  await belay.approve(runId, { keepCopy: "true" });
  fs.writeFileSync(belay.at("old/late"), "late");
  belay.startWorker();
  await expect.poll(async () => (await belay.pendingApproval(runId)).id).not.toBe(first.id);
  await belay.approve(runId);
  expect((await belay.ended(runId)).steps[0].undo).toMatchObject({ status: "kept", files: 3 });
});

test("the run says what a restore has set aside, and which socket it did not make", async () => {
  const belay = await withFiles();
  const listener = createServer().listen(belay.at("old/socket"));
  onTestFinished(() => void listener.close());
  const runId = await belay.command("rm -r old; echo new > config", belay.host.id);
  await belay.approve(runId, { keepCopy: "true" });
  const [{ id: stepId }] = (await belay.ended(runId)).steps;
  await restoreFiles(belay.ctx, belay.admin, { stepId });
  const [{ undo, leftovers }] = (await belay.ended(runId)).steps;
  expect(undo).toMatchObject({ status: "restored", files: 3 });
  expect(leftovers.sockets.first).toEqual([belay.at("old/socket")]);
  expect(leftovers.setAside.first.map((it) => fs.readFileSync(it, "utf8"))).toEqual(["new\n"]);
});
