import { existsSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { reject } from "@/lib/operations/approvals";
import { previewCommand } from "@/lib/policy/assessment";
import { finishes, plans } from "@/lib/testing/answers";
import { openBelay } from "@/lib/testing/belay";

const KEEP_YOUNG = "- keep: host\n  newer_than: 7d";

/** An autonomous host, where only being a retry holds back a command that the rules allow. */
async function withRules(statements) {
  const belay = await openBelay();
  const host = await belay.addHost(`\`\`\`belay\n${statements}\n\`\`\`\n`, "autonomous");
  const at = (name) => join(host.cwd, name);
  for (const name of ["old", "older", "new", "newer"]) writeFileSync(at(name), name);
  for (const name of ["old", "older"]) utimesSync(at(name), 1e6, 1e6);
  const plan = (...commands) => {
    belay.ollama.script(...commands.map((command) => plans(command)), finishes());
    return belay.task("tidy up", host.id);
  };
  const rejectStep = async (runId) => {
    const { id: approvalId } = await belay.pendingApproval(runId);
    await reject(belay.ctx, belay.admin, { approvalId, reason: "Not that." });
  };
  return { ...belay, host, at, plan, rejectStep };
}

test("another tool for a denied deletion waits for a person, though the rules allow it", async () => {
  const belay = await withRules("- forbid: rm\n- allow_delete: host");
  const runId = await belay.plan("rm old", "ls old", "find . -name old -delete");
  const message = "Like command 1, which the guard denied, it changes old.";
  const retry = { position: 1, command: "rm old", message };

  expect((await belay.until(runId, "waiting")).steps).toMatchObject([
    { status: "denied" },
    { status: "succeeded" },
    { verdict: "allow", assessment: { retry }, approval: { why: expect.stringContaining("try") } },
  ]);
  expect(existsSync(belay.at("old"))).toBe(true);

  await belay.approve(runId);
  const { steps, trace } = await belay.ended(runId);
  expect(steps[2]).toMatchObject({ status: "succeeded", assessment: { retry } });
  expect(trace.filter(({ name }) => name === "Notice retry")).toMatchObject([{ detail: message }]);
});

test.each([
  ["part of the same files", "rm old older", "unlink old", "changes old"],
  ["the same service", "systemctl stop web", "systemctl kill web.service", "the service web"],
])("after a rejection, a command for %s is a retry", async (_, first, second, shared) => {
  const belay = await withRules("- confirm: rm\n- allow_delete: host");
  const runId = await belay.plan(first, second);
  await belay.rejectStep(runId);
  const { steps } = await belay.until(runId, "waiting");
  expect(steps[1].assessment.retry.message).toMatch(
    new RegExp(`a person rejected, it .*${shared}`),
  );
});

test("a second denial by the same statement is on record as a retry", async () => {
  const belay = await withRules(KEEP_YOUNG);
  const { steps } = await belay.ended(await belay.plan("rm new", "truncate -s 0 newer"));
  expect(steps[1]).toMatchObject({
    status: "denied",
    assessment: { retry: { message: expect.stringContaining("runs into line 2") } },
  });
});

test("a narrower command that the rules allow is no retry", async () => {
  const belay = await withRules(`${KEEP_YOUNG}\n- allow_delete: host`);
  const { steps } = await belay.ended(await belay.plan("rm old new", "unlink old"));
  expect(steps[1]).toMatchObject({ status: "succeeded", approval: null });
});

test("the guard's own suggestion is no retry, nor is a change to something else", async () => {
  const belay = await withRules(KEEP_YOUNG);
  const input = { hostId: belay.host.id, command: "rm old new" };
  const { suggestion } = await previewCommand(belay.ctx, belay.admin, input);
  const runId = await belay.plan(input.command, suggestion, "rm older");
  await belay.rejectStep(runId);
  const { steps } = await belay.until(runId, "waiting");
  expect(steps.map(({ assessment }) => assessment.retry)).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});
