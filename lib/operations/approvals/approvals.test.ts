import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listWaiting } from "@/lib/insight/views";
import { changeUser } from "@/lib/operations/access";
import { cancelRun } from "@/lib/operations/runs";
import { wake } from "@/lib/platform/jobs";
import { changeHost } from "@/lib/policy/hosts";
import { setPaused } from "@/lib/team/settings";
import { openBelay } from "@/lib/testing/belay";
import { approve, reject } from "./decide";

async function waitingToRun(command, files = { "a.txt": "a" }) {
  const belay = await openBelay();
  const host = await belay.addHost();
  const at = (name) => join(host.cwd, name);
  for (const [name, text] of Object.entries(files)) writeFileSync(at(name), text);
  const runId = await belay.command(command, host.id);
  const { id: approvalId } = await belay.pendingApproval(runId);
  return { ...belay, host, at, runId, approvalId };
}

async function makeOverdue({ ctx }) {
  await ctx.transact(async (tx) => {
    await tx.approval.updateMany({ data: { expiresAt: new Date(Date.now() - 1) } });
    await wake(tx);
  });
}

test("an approved command runs, and its approval cannot be used again", async () => {
  const belay = await waitingToRun("echo once >> log.txt");
  const { ctx, admin, approvalId, runId } = belay;
  expect(await listWaiting(ctx.db)).toMatchObject([{ step: { command: "echo once >> log.txt" } }]);

  await belay.approve(runId);
  expect((await belay.ended(runId)).steps).toMatchObject([
    { status: "succeeded", approval: { status: "used" } },
  ]);
  await expect(approve(ctx, admin, { approvalId })).rejects.toThrow("admin already approved this");
  expect(readFileSync(belay.at("log.txt"), "utf8")).toBe("once\n");
});

test("a rejected command never runs, and needs a reason", async () => {
  const { ctx, admin, approvalId, runId, ended, at } = await waitingToRun("rm a.txt");
  await expect(reject(ctx, admin, { approvalId, reason: " " })).rejects.toThrow("reason is empty");
  await reject(ctx, admin, { approvalId, reason: "Still needed." });
  expect(await ended(runId)).toMatchObject({
    status: "stopped",
    steps: [{ note: "Still needed." }],
  });
  expect(existsSync(at("a.txt"))).toBe(true);
});

test("two people deciding at once make one decision, and the other is told whose", async () => {
  const { ctx, admin, addUser, approvalId } = await waitingToRun("rm a.txt");
  const other = await addUser("approver");
  const results = await Promise.allSettled([
    reject(ctx, other, { approvalId, reason: "No." }),
    approve(ctx, admin, { approvalId, confirmation: "scratch" }),
  ]);
  const refusals = results.filter(({ status }) => status === "rejected");
  expect(refusals.map(({ reason }) => reason.message)).toEqual([
    expect.stringMatching(/^(approver already rejected|admin already approved) this.*not recorded/),
  ]);
  expect(await ctx.db.event.count({ where: { type: "approval.decided" } })).toBe(1);
});

test("high risk needs the host's name typed, however a phone spells it", async () => {
  const { ctx, admin, approvalId, runId, ended, at } = await waitingToRun("rm a.txt");
  await expect(approve(ctx, admin, { approvalId })).rejects.toThrow("Type the host's name");
  await expect(approve(ctx, admin, { approvalId, confirmation: "yes" })).rejects.toThrow(
    "high risk",
  );
  await approve(ctx, admin, { approvalId, confirmation: "Scratch " });
  await ended(runId);
  expect(existsSync(at("a.txt"))).toBe(false);
});

test("an approval that nobody answers expires as a no", async () => {
  const belay = await waitingToRun("rm a.txt");
  await makeOverdue(belay);
  const late = approve(belay.ctx, belay.admin, {
    approvalId: belay.approvalId,
    confirmation: "scratch",
  });
  await expect(late).rejects.toThrow("has expired");
  expect(await belay.ended(belay.runId)).toMatchObject({
    status: "stopped",
    steps: [{ status: "expired" }],
  });
  expect(existsSync(belay.at("a.txt"))).toBe(true);
});

test("a yes that a long pause kept from being used expires too", async () => {
  const belay = await waitingToRun("rm a.txt");
  await setPaused(belay.ctx, belay.admin, true);
  await belay.approve(belay.runId);
  await makeOverdue(belay);
  expect((await belay.ended(belay.runId)).steps).toMatchObject([{ status: "expired" }]);
});

test("cancelling a run withdraws its request", async () => {
  const { ctx, admin, approvalId, runId } = await waitingToRun("rm a.txt");
  await cancelRun(ctx, admin, { runId });
  await expect(approve(ctx, admin, { approvalId, confirmation: "scratch" })).rejects.toThrow(
    "withdrawn",
  );
  expect(await listWaiting(ctx.db)).toEqual([]);
});

test.each([
  ["1 more file", "rm *.txt", ({ at }) => writeFileSync(at("b.txt"), "b")],
  ["grown by 2 MB", "rm a.txt", ({ at }) => appendFileSync(at("a.txt"), Buffer.alloc(2e6))],
  ["been replaced", "rm a.txt", ({ at }) => renameSync(at("tidy.sh"), at("a.txt"))],
  ["a script", "sh tidy.sh", ({ at }) => writeFileSync(at("tidy.sh"), "rm a.txt\nsleep 0\n")],
  [
    "workspace that it would run in",
    "perl -e 'kill 0, 4242'",
    ({ at }) => {
      mkdirSync(at(".terraform"));
      writeFileSync(at(".terraform/environment"), "live");
    },
  ],
  [
    "working folder changed",
    "rm -f a.txt",
    ({ ctx, admin, host, at }) => {
      mkdirSync(at("sub"));
      return changeHost(ctx, admin, { ...host, hostId: host.id, cwd: at("sub") });
    },
  ],
])("a person is asked again when, after the request: %s", async (why, command, change) => {
  const belay = await waitingToRun(command, { "a.txt": "a", "tidy.sh": "rm a.txt\n" });
  await change(belay);
  await belay.approve(belay.runId);

  const second = await belay.pendingApproval(belay.runId);
  expect(second.why).toContain(why);
  expect(existsSync(belay.at("a.txt"))).toBe(true);
  expect(await belay.ctx.db.approval.findMany()).toMatchObject([
    { status: "void" },
    { status: "pending" },
  ]);
  await belay.approve(belay.runId);
  expect((await belay.ended(belay.runId)).status).toBe("finished");
});

test("a log that grew a little while the request waited is still covered", async () => {
  const belay = await waitingToRun("rm a.txt");
  appendFileSync(belay.at("a.txt"), "one more line\n");
  await belay.approve(belay.runId);
  expect((await belay.until(belay.runId, "finished", "waiting")).status).toBe("finished");
});

async function approvedBeforeEdit(addition) {
  const belay = await waitingToRun("rm a.txt");
  await belay.stopWorker();
  await belay.approve(belay.runId);
  appendFileSync(belay.host.rulesFile, addition);
  belay.startWorker();
  return belay;
}

test("a person is asked again when the rule file changed after the yes", async () => {
  const belay = await approvedBeforeEdit("More.\n");
  expect((await belay.pendingApproval(belay.runId)).why).toContain("the rule file changed");
});

test("a rule added after the yes outranks the approval", async () => {
  const belay = await approvedBeforeEdit("\n```belay\n- protect: host\n```\n");
  expect((await belay.ended(belay.runId)).steps).toMatchObject([
    { status: "denied", approval: { status: "void" } },
  ]);
  expect(existsSync(belay.at("a.txt"))).toBe(true);
});

test("a yes from someone who has since been disabled no longer counts", async () => {
  const belay = await waitingToRun("rm a.txt");
  const { ctx, admin, approvalId } = belay;
  const leaver = await belay.addUser("approver");
  await setPaused(ctx, admin, true);
  await approve(ctx, leaver, { approvalId, confirmation: "scratch" });
  await changeUser(ctx, admin, { userId: leaver.id, disabled: "true" });
  await setPaused(ctx, admin, false);
  expect((await belay.pendingApproval(belay.runId)).why).toContain("may no longer approve");
});
