import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { listGrants } from "@/lib/insight/views";
import { loadRun } from "@/lib/operations/runs";
import { readAssessment } from "@/lib/policy/assessment";
import { getExternalHost } from "@/lib/policy/hosts";
import { setPaused } from "@/lib/team/settings";
import { openHookTeam } from "@/lib/testing/hook-team";
import { findGrant, revokeGrant, savePolicy } from ".";

const POD = "kubectl --context a -n b delete pod";

async function open(statements) {
  const team = await openHookTeam(statements);
  const decision = async (...call) => (await team.hook(...call)).decision;
  async function grant(command) {
    const { runId } = await team.hook(command);
    await team.yes(runId, team.ada, {
      grant: "30min",
      confirmation: command.startsWith(POD) ? "a" : "laptop",
    });
  }
  return { ...team, decision, grant };
}

test("a grant covers the same deed in the same place, and nothing else", async () => {
  const rules = `- forbid: ${POD} db\n- confirm: ${POD} cache`;
  const { ctx, admin, bo, as, grant, decision } = await open(rules);
  await grant(`${POD} one`);
  expect(await decision(`${POD} two`)).toBe("approved");
  for (const other of [
    "kubectl --context a -n c delete pod two",
    `${POD} --all`,
    `${POD} two --force`,
    `${POD} two; touch b`,
    `${POD} cache`,
  ])
    expect(await decision(other), other).toBe("wait");
  expect(await decision(`${POD} db`)).toBe("deny");
  expect(await decision(`${POD} two`, { machine: "other" })).toBe("wait");
  expect(await decision(`${POD} two`, {}, await as("agent"))).toBe("wait");

  await setPaused(ctx, admin, true);
  expect(await decision(`${POD} three`)).toBe("deny");
  await setPaused(ctx, admin, false);
  expect(await listGrants(ctx.db)).toMatchObject([
    { uses: 1, usedInRunIds: [2], ending: undefined },
  ]);
  await revokeGrant(ctx, bo, { grantId: 1 });
  expect(await decision(`${POD} three`)).toBe("wait");
});

test("a grant ends with its time, the rules and its giver's role", async () => {
  const { ctx, ada, grant, decision } = await open();
  await expect(grant("./unknown")).rejects.toThrow("No grant");
  await grant("touch a");
  await ctx.db.grant.updateMany({ data: { createdAt: new Date(1), expiresAt: new Date() } });
  await grant("touch b");
  expect(await decision("touch c", { ruleVersion: "2" })).toBe("wait");
  await grant("touch d");
  await ctx.db.user.update({ where: { id: ada.id }, data: { role: "viewer" } });
  expect(await decision("touch e")).toBe("wait");
  expect((await listGrants(ctx.db)).map(({ ending }) => ending)).toEqual([
    "ada may no longer approve it",
    "the rules changed",
    "its time ran out",
  ]);
});

test("it takes the whole quorum to give a grant", async () => {
  const { ctx, admin, ada, bo, hook, yes, decision } = await open();
  const { id: hostId } = await getExternalHost(ctx.db);
  await savePolicy(ctx, admin, { hostId, quorum: 2, highRiskQuorum: 2 });
  const grant = { grant: "30min" };
  await hook("touch a");
  await yes(1, ada, grant);
  expect(await decision("touch b")).toBe("wait");
  await yes(1, bo);
  await yes(2, ada);
  await expect(yes(2, bo, grant)).rejects.toThrow("everyone who approves");
  expect(await decision("touch c")).toBe("wait");
  await yes(3, ada, grant);
  await yes(3, bo, grant);
  expect(await decision("touch d")).toBe("approved");
});

test("a grant for a session covers no other", async () => {
  const { ctx, hook, yes, ada } = await open();
  const now = new Date();
  const sessions = ["a", "b"].map((clientId) => ({
    clientId,
    project: "/",
    startedAt: now,
    lastSeenAt: now,
  }));
  await ctx.db.agent.create({
    data: {
      client: "Codex",
      machine: "laptop",
      user: "me",
      lastSeenAt: now,
      sessions: { create: sessions },
    },
  });
  await hook("touch a");
  await expect(yes(1, ada, { grant: "session" })).rejects.toThrow("no agent session");
  await ctx.db.hookCall.update({ where: { runId: 1 }, data: { sessionId: 1 } });
  await yes(1, ada, { grant: "session" });

  const run = await loadRun(ctx.db, 1);
  const stored = await readAssessment(ctx.db, run.steps[0].assessmentDigest);
  const inSession = (sessionId) =>
    findGrant(
      ctx.db,
      { ...run, hookCall: { ...run.hookCall, sessionId } },
      { approval: null },
      { stored, ruleVersion: "1" },
    );
  expect(await inSession(1)).toMatchObject({ id: 1 });
  expect(await inSession(2)).toBeUndefined();
  expect(await inSession(null)).toBeUndefined();
});

test("Belay's own runs pass under a grant too, unless they destroy files", async () => {
  const { ctx, ada, host, ask, at, command, ended } = await open();
  await expect((await ask("rm a.txt")).yes(ada, { grant: "30min" })).rejects.toThrow("No grant");
  await (await ask("touch b")).yes(ada, { grant: "30min" });
  expect((await ended(await command("touch c", host.id))).status).toBe("finished");
  expect(existsSync(at("c"))).toBe(true);
  expect(await listGrants(ctx.db)).toMatchObject([{ uses: 1 }]);
});
