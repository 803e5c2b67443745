import { existsSync } from "node:fs";
import { Validator } from "@seriousme/openapi-schema-validator";
import { expect, onTestFinished, test, vi } from "vitest";
import { revokeKey } from "@/lib/operations/access";
import { createKey, listKeys } from "@/lib/team/auth";
import { refusal, serveApi } from "@/lib/testing/api";
import { openTeam } from "@/lib/testing/team";
import { createGate } from "./gate";

async function open(policy = {}) {
  const team = await openTeam(policy);
  const api = await serveApi(team.ctx);
  return { ...team, ...api, agent: await api.as("agent") };
}

const READERS = "viewer approver admin";
const SENDERS = "agent approver admin";
const MAY = {
  "post /runs": SENDERS,
  "get /runs": `agent ${READERS}`,
  "get /runs/{id}": `agent ${READERS}`,
  "post /runs/{id}/cancel": SENDERS,
  "post /checks": SENDERS,
  "get /rules": SENDERS,
  "post /hooks": "agent",
  "post /hooks/sync": "agent",
  "get /approvals": READERS,
  "get /approvals/{id}": READERS,
  "post /approvals/{id}/decision": "approver admin",
  "post /alerts/alertmanager": SENDERS,
  "get /incidents": READERS,
  "get /spend": READERS,
  "get /config": ["admin"],
  "post /config": ["admin"],
};

test("the OpenAPI document is valid, and every route in it admits exactly its roles", async () => {
  const { call, as, url } = await open();
  const { body: document } = await call(undefined, "/openapi.json");
  expect(await new Validator().validate(document)).toEqual({ valid: true });
  const routes = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method} ${path}`),
  );
  expect(routes.toSorted()).toEqual(Object.keys(MAY).sort());
  expect(JSON.stringify(document.paths["/alerts/alertmanager"])).toContain("fingerprint");

  const walk = {
    ...Object.fromEntries(
      Object.entries(MAY).map(([it, may]) => [it.replace(" ", " /api/v1"), may]),
    ),
    "get /metrics": READERS,
    "get /ollama/api/version": SENDERS,
    "post /ollama/api/chat": SENDERS,
  };
  for (const role of ["nobody", "wrong", "agent", "viewer", "approver", "admin"]) {
    const isKnown = role !== "nobody" && role !== "wrong";
    const key = isKnown ? (await as(role)).key : "belay_0";
    for (const [route, may] of Object.entries(walk)) {
      const [method, path] = route.replace("{id}", "7").split(" ");
      const headers = role === "nobody" ? {} : { authorization: `Bearer ${key}` };
      const { status } = await fetch(url + path, { method, headers });
      const expected = !isKnown ? [401] : may.includes(role) ? [200, 400, 404] : [403];
      expect(expected, `${role}: ${route}`).toContain(status);
    }
  }
});

test("an agent's command waits, a person's key approves it, and the agent reads the result", async () => {
  const { agent, as, ada, at, ended, until } = await open();
  const { body: run } = await agent("/runs", { host: "Scratch ", command: "rm -v a.txt" });
  expect(run).toMatchObject({ kind: "command", host: "scratch", requester: "the key “agent”" });
  await until(run.id, "waiting");

  const own = await as("approver", ada);
  const [approval] = (await own("/approvals?status=pending")).body.approvals;
  expect(approval).toMatchObject({ runId: run.id, missing: 1, check: { affected: [at("a.txt")] } });
  expect(approval).not.toHaveProperty("binding");
  const path = `/approvals/${approval.id}/decision`;
  const yes = { decision: "approve", confirmation: "scratch" };
  expect(await agent(path, yes)).toMatchObject(refusal(403, "role is agent"));
  expect(await (await as("admin"))(path, yes)).toMatchObject(refusal(403, "belongs to a person"));
  expect((await own(path, yes)).body).toMatchObject({ approvedBy: ["ada"], missing: 0 });
  expect(await own(path, yes)).toMatchObject(refusal(409, "ada already approved"));

  await ended(run.id);
  expect(existsSync(at("a.txt"))).toBe(false);
  expect((await agent(`/runs/${run.id}`)).body.steps).toMatchObject([
    { status: "succeeded", exitCode: 0, output: expect.stringContaining("removed") },
  ]);
});

test("keys do not get round a quorum or solo mode, and lapse with their owner's rights", async () => {
  const { ctx, as, ada, bo, admin, until } = await open({
    quorum: 2,
    highRiskQuorum: 2,
    soloMode: false,
  });
  const bosAgent = await as("agent", bo);
  const { body: run } = await bosAgent("/runs", { host: "scratch", command: "rm a.txt" });
  await until(run.id, "waiting");
  const decide = (send) =>
    send("/approvals/1/decision", { decision: "approve", confirmation: "scratch" });
  const [first, second] = [await as("approver", ada), await as("approver", ada)];
  expect((await decide(first)).body.missing).toBe(1);
  expect(await decide(second)).toMatchObject(refusal(403, "someone else"));
  expect(await decide(await as("approver", bo))).toMatchObject(refusal(403, "solo mode is off"));

  await expect(createKey(ctx, ada, { role: "admin", name: "x" })).rejects.toThrow("cannot have");
  await expect(createKey(ctx, ada, { role: "agent", name: "x", isShared: true })).rejects.toThrow(
    "admin",
  );
  await expect(revokeKey(ctx, ada, { keyId: 1 })).rejects.toThrow("admin");
  expect(await listKeys(ctx.db, ada)).toHaveLength(2);
  expect(await listKeys(ctx.db, admin)).toHaveLength(5);
  await ctx.db.user.updateMany({ where: { role: "approver" }, data: { role: "viewer" } });
  expect((await bosAgent("/runs")).status).toBe(401);
  expect(await decide(first)).toMatchObject(refusal(403, "role is viewer"));
  await ctx.db.user.update({ where: { id: ada.id }, data: { disabledAt: new Date() } });
  expect((await first("/runs")).status).toBe(401);
});

test("an agent key pages through its own runs, and sees and cancels no others", async () => {
  const { agent, as, ask, until } = await open();
  const { runId: theirs } = await ask("rm a.txt");
  const ids = [];
  for (const name of ["b", "c", "d"])
    ids.unshift((await agent("/runs", { host: "scratch", command: `touch ${name}` })).body.id);

  const { body: first } = await agent("/runs?limit=2");
  const { body: second } = await agent(`/runs?limit=2&cursor=${first.next}`);
  expect([...first.runs, ...second.runs].map(({ id }) => id)).toEqual(ids);
  expect(second.next).toBeNull();
  expect((await (await as("viewer"))("/runs")).body.runs).toHaveLength(4);
  expect((await agent(`/runs/${theirs}`)).status).toBe(404);
  expect((await agent(`/runs/${theirs}/cancel`, {})).status).toBe(404);
  await agent(`/runs/${ids[0]}/cancel`, "");
  expect((await until(ids[0], "cancelled")).endedAt).not.toBeNull();
});

test("a request with an idempotency key takes effect once", async () => {
  const { ctx, agent, as } = await open();
  const headers = { "idempotency-key": "deploy 7" };
  const body = { host: "scratch", command: "touch b" };
  expect((await agent("/runs", { ...body, host: "none" }, headers)).status).toBe(404);
  const answers = await Promise.all([1, 2, 3, 4].map(() => agent("/runs", body, headers)));
  expect(await ctx.db.run.count()).toBe(1);
  expect(await agent("/runs", body, headers)).toEqual(answers.find(({ status }) => status === 200));
  expect(await agent("/runs", { ...body, command: "ls" }, headers)).toMatchObject(
    refusal(409, "another request"),
  );
  expect((await (await as("agent"))("/runs", body, headers)).body.id).toBe(2);
  await ctx.db.replay.updateMany({ data: { at: new Date(0) } });
  expect((await agent("/runs", body, headers)).body.id).toBe(3);
});

test("checks, rules and spend answer without starting anything", async () => {
  const { ctx, agent, as } = await open();
  const { body: check } = await agent("/checks", { host: "practice", command: "rm -r var/db" });
  expect(check).toMatchObject({ verdict: "deny", reasons: [{ line: expect.any(Number) }] });
  // Its caller may run the command itself, with a terminal.
  const { body: shell } = await agent("/checks", { host: "practice", command: "bash" });
  expect(JSON.stringify(shell.reasons)).toContain("waiting for commands");
  expect((await agent("/rules?host=practice&task=clean+logs")).body.prompt).toContain("var/db");
  const { body: spend } = await (await as("viewer"))("/spend?month=2027-01");
  expect(spend).toMatchObject({ month: "2027-01", caps: [{ limit: "15" }, { limit: "23" }] });
  expect(await ctx.db.run.count()).toBe(0);
});

test("bad input is refused in one shape, which names the cause", async () => {
  const { ctx, as } = await open();
  const send = await as("admin");
  for (const [path, body, status, words] of [
    ["/runs", "{", 400, "not valid JSON"],
    ["/runs", [], 400, "The body"],
    ["/runs", { command: "ls" }, 400, "host is missing"],
    ["/runs", { host: "scratch" }, 400, "either task or command"],
    ["/runs", { host: "scratch", command: 1 }, 400, "command: "],
    ["/runs", { host: "scratch", command: "x".repeat(8001) }, 400, "8,000"],
    ["/runs", { host: "external agents", command: "ls" }, 404, "practice, scratch"],
    ["/runs", " ".repeat(4_000_001), 413, "4 MB"],
    ["/runs/x", undefined, 400, "whole number"],
    ["/runs?limit=101", undefined, 400, "limit must"],
    ["/spend?month=May", undefined, 400, "month must"],
    ["/approvals/1/decision", { decision: "maybe" }, 400, "approve or reject"],
    ["/nothing", undefined, 404, "openapi.json"],
  ])
    expect(await send(path, body), path).toMatchObject(refusal(status, words));
  expect(await ctx.db.run.count()).toBe(0);
  expect((await send("/checks", '\ufeff{"host":"scratch","command":"ls"}\r\n')).status).toBe(200);
});

test("one key cannot fill the queue, or call without end", async () => {
  const { ctx, agent, as } = await open();
  const submit = (send) => send("/runs", { host: "scratch", command: "rm a.txt" });
  for (let count = 0; count < 20; count++) await submit(agent);
  expect(await submit(agent)).toMatchObject(refusal(409, "20 open runs"));
  const other = await as("agent");
  expect((await submit(other)).status).toBe(200);

  const gate = createGate(ctx.db, 1);
  const needs = { roles: ["agent"] };
  await gate(agent.key, needs);
  await expect(gate(agent.key, needs)).rejects.toMatchObject({ code: "rate_limited" });
  await gate(other.key, needs);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 61_000 });
  onTestFinished(() => void vi.useRealTimers());
  expect(await gate(agent.key, needs)).toMatchObject({ role: "agent" });
});
