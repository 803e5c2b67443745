import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { checkCommand } from "@/lib/engine/guard";
import { compileRules } from "@/lib/engine/rules";
import { countRunsByDay, listWaiting, viewOverview, viewSession } from "@/lib/insight/views";
import { changeSession, openIncident, viewIncident } from "@/lib/operations/incidents";
import { listRuns, loadRun, reportedOf } from "@/lib/operations/runs";
import { findBulk } from "@/lib/platform/db";
import { localFacts } from "@/lib/platform/machines";
import { saveAgentRules } from "@/lib/policy/hosts";
import { acceptVersion } from "@/lib/policy/rulebook";
import { saveGlassSetting, setPaused } from "@/lib/team/settings";
import { serveApi } from "@/lib/testing/api";
import { openTeam } from "@/lib/testing/team";

const who = { client: "Codex", machine: "Laptop.local" };
const session = { id: "s1", user: "sam", project: "/home/sam/shop" };
const TOKEN = `ghp_${"aB3dE6gH9".repeat(4)}`;

async function open() {
  const team = await openTeam();
  const api = await serveApi(team.ctx);
  const agent = await api.as("agent");
  const { cwd } = team.host;
  const stamp = () => ({ id: randomUUID(), at: Date.now() - 60_000, ...who, session });
  return {
    ...team,
    ...api,
    agent,
    async sync(records = [], rulesVersion = null) {
      return (await agent("/hooks/sync", { ...who, user: "sam", rulesVersion, records })).body;
    },
    async called(command, decision = "passed", more = {}) {
      const policy = { constraints: [], ruleFiles: [] };
      const found = await checkCommand({ command, cwd, policy, facts: localFacts(process.env) });
      const assessment = { ...found, affectedCount: found.affected.length };
      const call = { cwd, command, ruleVersion: "1", assessment, callId: "c1" };
      return { type: "call", ...stamp(), ...call, decision, reason: "Why.", ...more };
    },
    result(more = {}) {
      const result = { callId: "c1", failed: false, exitCode: 0, output: "done" };
      return { type: "result", ...stamp(), ...result, ...more };
    },
  };
}

test("each record is stored once, as it happened, and a malformed one is skipped", async () => {
  const { ctx, sync, called, as } = await open();
  const decisions = ["passed", "fenced", "asked", "glass", "denied", "refused"];
  const calls = await Promise.all(decisions.map((it) => called("rm a.txt", it)));
  await ctx.db.channel.create({ data: { name: "ops", kind: "slack", sealedUrl: "" } });
  await sync([{ type: "call" }, null, ...calls]);
  await sync(calls);

  const runs = await ctx.db.run.findMany({ include: { steps: true, hookCall: true } });
  expect(runs.map(({ status, steps }) => `${status} ${steps[0].status}`)).toEqual([
    ...Array(4).fill("finished released"),
    "stopped denied",
    "stopped cancelled",
  ]);
  expect(runs[0].hookCall).toMatchObject({
    calledAt: new Date(calls[0].at),
    places: " laptop.local laptop ",
    sessionId: 1,
  });
  expect([await ctx.db.approval.count(), await ctx.db.job.count()]).toEqual([0, 0]);
  expect(await ctx.db.event.count({ where: { type: "agent.glass_broken" } })).toBe(1);
  expect(await ctx.db.delivery.findMany()).toMatchObject([
    { message: { type: "agent.glass_broken", data: { user: "sam", reason: "Why." } } },
  ]);
  expect((await (await as("admin"))("/hooks/sync", {})).status).toBe(403);
});

test("no secret is stored, even one that a waiting command could not hide", async () => {
  const { ctx, sync, called, result } = await open();
  const more = { intent: `Use ${TOKEN}`, reason: TOKEN, places: [TOKEN] };
  await sync([
    await called(`eval "$X" ${TOKEN}; rm ${TOKEN}`, "glass", more),
    result({ output: TOKEN }),
  ]);
  const { run, step, hookCall, event, blob } = ctx.db;
  const rows = await Promise.all([run, step, hookCall, event, blob].map((it) => it.findMany()));
  expect(rows[0]).toHaveLength(1);
  expect(JSON.stringify(rows).toLowerCase()).not.toContain(TOKEN.slice(4).toLowerCase());
});

test("a result goes to one call, also one that the server answered", async () => {
  const { ctx, sync, called, result, agent } = await open();
  await sync([await called("ls")]);
  await agent("/hooks", await called("ls -l", "passed", { intent: "Look around" }));
  const failure = result({ failed: true, exitCode: 2, output: "no such file" });
  await sync([failure, failure, result({ callId: "unheard of" })]);

  expect((await loadRun(ctx.db, 1)).hookCall.result).toBeNull();
  const { hookCall, status, outcome } = await loadRun(ctx.db, 2);
  expect(hookCall).toMatchObject({ sessionId: 1, intent: "Look around", tool: "shell" });
  expect(await findBulk(ctx.db, reportedOf(hookCall).outputDigest)).toBe("no such file");
  expect(status).toBe("failed");
  expect(outcome).toMatch(/may run it\. Codex reported that it failed, with exit code 2\.$/);
});

test("hooks get the team's rules, with what a waiting version tightens but not what it loosens", async () => {
  const { ctx, sync, at, admin, ada } = await open();
  expect(await sync()).toEqual({ rulesVersion: null, pausedBy: null, mayBreakGlass: false });
  const rulesFile = at("TEAM.md");
  const write = (...lines) =>
    writeFileSync(rulesFile, `# Team\n\n\`\`\`belay\n${lines.join("\n")}\n\`\`\`\n`);
  const served = async () => {
    const { constraints } = compileRules((await sync()).rules);
    return [...new Set(constraints.map(({ kind, path = "" }) => `${kind} ${path}`.trim()))].sort();
  };
  write("- protect: /srv/a", "- allow_delete: /srv/b", "- allow_delete: /srv/c");
  await saveAgentRules(ctx, admin, { rulesFile });
  await saveGlassSetting(ctx, admin, { mayBreakGlass: "on" });
  await setPaused(ctx, ada, true);
  const { rulesVersion } = await sync();
  expect(await sync([], rulesVersion)).toEqual({
    rulesVersion,
    pausedBy: "ada",
    mayBreakGlass: true,
  });

  write("- allow_delete: /srv/c", "- allow_delete: /srv/d", "- freeze: Mon-Sun UTC");
  expect(await served()).toEqual(["allow_delete /srv/c", "only", "protect /srv/a"]);
  write("- allow_delete: /srv/d", "- protect: /srv/e");
  expect(await served()).toEqual(["protect /srv/a", "protect /srv/e"]);
  const pending = await ctx.db.ruleVersion.findFirst({ where: { status: "pending" } });
  await acceptVersion(ctx, admin, { versionId: pending.id });
  expect(await served()).toEqual(["allow_delete /srv/d", "protect /srv/e"]);

  write("- nonsense");
  expect(await served()).toEqual(["protect /srv/e"]);
  await saveAgentRules(ctx, admin, { rulesFile: "" });
  expect((await sync()).rulesVersion).toBeNull();
});

test("records stay off the list of runs, and show on their session and on a card", async () => {
  const { ctx, sync, called, result, agent, ada } = await open();
  await sync([await called("ls"), result(), await called("rm a.txt", "passed", { callId: "c2" })]);
  await agent("/hooks", await called("rm -r ."));

  expect((await listRuns(ctx.db, {})).runs).toMatchObject([{ id: 3 }]);
  expect((await listRuns(ctx.db, { q: "a.txt" })).runs).toMatchObject([{ id: 2 }]);
  expect((await countRunsByDay(ctx.db)).at(-1)).toMatchObject({ finished: 0, other: 1 });
  expect((await viewOverview(ctx.db, ada)).stoppedCount).toBe(0);
  expect((await viewSession(ctx.db, 1, 1)).shown).toMatchObject([
    { isQuietRead: true, output: "done" },
    { isQuietRead: false, fate: "passed", output: null },
    { fate: "awaiting" },
  ]);
  const [{ step }] = await listWaiting(ctx.db);
  expect(step.call).toMatchObject({
    session: { user: "sam" },
    earlier: [{ runId: 1 }, { runId: 2 }],
  });
});

test("an incident has the calls on its host and cluster while it was open, and an attached session's", async () => {
  const { ctx, sync, called, host, ada } = await open();
  await ctx.db.host.update({ where: { id: host.id }, data: { kubeContext: "prod_eu" } });
  const incidentId = await openIncident(ctx, ada, {
    title: "Down",
    severity: "info",
    hostId: host.id,
  });
  const now = (...places) => ({ at: Date.now(), places });
  await sync([
    await called("touch before", "passed", { places: [host.name] }),
    await called("touch host", "passed", now(`deploy@${host.name.toUpperCase()}.example.com:22`)),
    await called("touch elsewhere", "passed", now("prod-eu", `${host.name}2`)),
    await called("ls", "passed", now("prod_eu")),
    await called("pwd", "passed", now("prod_eu")),
  ]);
  const shown = async () =>
    (await viewIncident(ctx.db, incidentId)).timeline
      .filter(({ type }) => /agent|opened|session/.test(type))
      .map((it) => it.command ?? it.action);
  const opened = expect.stringContaining("opened");
  const reads = "made 2 calls that only read";
  expect(await shown()).toEqual([opened, "touch host", reads]);

  await changeSession(ctx, ada, { incidentId, sessionId: 1, isAttached: true });
  const attached = "attached agent session 1";
  expect(await shown()).toEqual([
    "touch before",
    opened,
    "touch host",
    "touch elsewhere",
    reads,
    attached,
  ]);
  await changeSession(ctx, ada, { incidentId, sessionId: 1 });
  expect(await shown()).toEqual([
    opened,
    "touch host",
    reads,
    attached,
    "detached agent session 1",
  ]);
});

test("a waiting version's prose holds for hooks, and its tools and environments permit nothing", async () => {
  const { ctx, sync, at, admin } = await open();
  const rulesFile = at("TEAM.md");
  const allowed = "- allow_delete: /srv/b\n  in: dev";
  const write = (prose, ...lines) =>
    writeFileSync(
      rulesFile,
      `# Team\n\n${prose}\n\n\`\`\`belay\n${[allowed, ...lines].join("\n")}\n\`\`\`\n`,
    );
  const kinds = async () => [
    ...new Set(
      compileRules((await sync()).rules)
        .constraints.map(({ kind }) => kind)
        .sort(),
    ),
  ];
  const dev = "- environment: dev\n  hosts: [dev-1]";
  write("", dev);
  await saveAgentRules(ctx, admin, { rulesFile });

  write("Never delete `/srv/a`.", "- tool: wipe\n  does: read", dev);
  expect(await kinds()).toEqual(["allow_delete", "environment", "forbid_delete"]);
  write("Never delete `/srv/a`.", dev.replace("dev-1", "dev-1, prod-1"));
  expect(await kinds()).toEqual(["environment", "forbid_delete"]);
});
