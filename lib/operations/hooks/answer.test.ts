import { existsSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { checkCommand } from "@/lib/engine/guard";
import { approve, reject, resubmit, savePolicy } from "@/lib/operations/approvals";
import { cancelRun } from "@/lib/operations/runs";
import { wake } from "@/lib/platform/jobs";
import { localFacts } from "@/lib/platform/machines";
import { getExternalHost } from "@/lib/policy/hosts";
import { setPaused } from "@/lib/team/settings";
import { serveApi } from "@/lib/testing/api";
import { openTeam } from "@/lib/testing/team";

async function open() {
  const team = await openTeam();
  const api = await serveApi(team.ctx);
  const agent = await api.as("agent");
  const { cwd } = team.host;
  async function hook(command, changes = {}, send = agent) {
    const policy = { constraints: [], ruleFiles: [team.at("AGENTS.md")], opensApprovals: true };
    const found = await checkCommand({ command, cwd, policy, facts: localFacts(process.env) });
    const assessment = { ...found, affectedCount: found.affected.length };
    const call = { client: "Codex", machine: "laptop", cwd, command, ruleVersion: "1", assessment };
    return (await send("/hooks", { ...call, ...changes })).body;
  }
  async function yes(runId, actor = team.ada) {
    const { id: approvalId } = await team.pendingApproval(runId);
    await approve(team.ctx, actor, { approvalId, confirmation: "laptop" });
  }
  return { ...team, ...api, hook, yes };
}

test("what the rules settle is answered and recorded at once", async () => {
  const { ctx, hook, ended } = await open();
  expect(await hook("ls")).toMatchObject({ decision: "allow", runId: 1 });
  expect(await hook("echo > AGENTS.md")).toMatchObject({ decision: "deny", runId: 2 });
  expect((await ended(1)).steps).toMatchObject([{ status: "released" }]);
  expect((await ended(2)).steps).toMatchObject([{ status: "denied" }]);
  expect(await ctx.db.job.count()).toBe(0);
});

test("an approval is honoured on the retry, once, and Belay runs nothing itself", async () => {
  const { hook, yes, at, ended, as } = await open();
  expect(await hook("rm a.txt")).toMatchObject({ decision: "wait", runId: 1 });
  expect(await hook("rm a.txt")).toMatchObject({ decision: "wait", runId: 1 });
  await yes(1);
  expect(await hook("rm a.txt", { machine: "other" })).toMatchObject({
    decision: "wait",
    runId: 2,
  });
  expect(await hook("rm a.txt", {}, await as("agent"))).toMatchObject({
    decision: "wait",
    runId: 3,
  });

  const answers = await Promise.all([hook("rm a.txt"), hook("rm a.txt")]);
  expect(answers.toSorted((a, b) => a.runId - b.runId)).toMatchObject([
    { decision: "approved", reason: "Approved in Belay by ada.", runId: 1 },
    { decision: "wait", runId: 4 },
  ]);
  expect((await ended(1)).status).toBe("finished");
  expect(existsSync(at("a.txt"))).toBe(true);
});

test("an approval does not cover more files, or other rules", async () => {
  const { hook, yes, at } = await open();
  await hook("rm *.txt");
  await yes(1);
  writeFileSync(at("b.txt"), "b");
  expect(await hook("rm *.txt")).toMatchObject({
    decision: "wait",
    reason: expect.stringContaining("1 more file"),
  });
  await yes(1);
  expect((await hook("rm *.txt", { ruleVersion: "2" })).reason).toContain("the rule file changed");
});

test("a rejection, a cancel and an expiry each reach the agent as a no", async () => {
  const { ctx, hook, yes, ada, pendingApproval, ended } = await open();
  await hook("rm a.txt");
  await reject(ctx, ada, { approvalId: (await pendingApproval(1)).id, reason: "Still needed" });
  await ended(1);
  expect(await hook("rm a.txt")).toMatchObject({
    decision: "deny",
    reason: "ada rejected it: Still needed",
  });

  await hook("rm a.txt");
  await yes(2);
  await cancelRun(ctx, ada, { runId: 2 });
  expect(await hook("rm a.txt")).toMatchObject({ decision: "deny", runId: 2 });

  await hook("rm a.txt");
  await yes(3);
  await ctx.db.approval.updateMany({ data: { expiresAt: new Date(0) } });
  await ctx.transact((tx) => wake(tx, 3));
  const [step] = (await ended(3)).steps;
  expect((await hook("rm a.txt")).reason).toContain("expired");
  await expect(resubmit(ctx, ada, { stepId: step.id })).rejects.toThrow("Only the agent");

  await hook("rm a.txt");
  await cancelRun(ctx, ada, { runId: 4 });
  await ctx.db.run.updateMany({ data: { endedAt: new Date(0) } });
  expect(await hook("rm a.txt")).toMatchObject({ decision: "wait", runId: 5 });
});

test("the quorum and the pause hold for hooks too", async () => {
  const { ctx, hook, yes, admin, bo } = await open();
  const { id: hostId } = await getExternalHost(ctx.db);
  await savePolicy(ctx, admin, { hostId, quorum: 2, highRiskQuorum: 2 });
  await hook("rm a.txt");
  await yes(1);
  expect((await hook("rm a.txt")).decision).toBe("wait");
  await yes(1, bo);
  await setPaused(ctx, admin, true);
  expect(await hook("rm a.txt")).toMatchObject({
    decision: "wait",
    reason: expect.stringContaining("paused"),
  });
  expect((await hook("ls")).decision).toBe("allow");
  await setPaused(ctx, admin, false);
  expect((await hook("rm a.txt")).reason).toBe("Approved in Belay by ada and bo.");
});

test("a command's secret is stored nowhere in the clear", async () => {
  const { ctx, hook } = await open();
  expect((await hook("mysql --password=hunter2hunter2 -e 'drop table a'")).decision).toBe("wait");
  const tables = await Promise.all(
    ["run", "step", "event", "blob", "hookCall"].map((it) => ctx.db[it].findMany()),
  );
  expect(JSON.stringify(tables)).not.toContain("hunter2");
});
