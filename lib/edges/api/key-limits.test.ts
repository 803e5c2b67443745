import { expect, test } from "vitest";
import { getExternalHost } from "@/lib/policy/hosts";
import { issueKey, listKeys } from "@/lib/team/auth";
import { refusal } from "@/lib/testing/api";
import { openHookTeam } from "@/lib/testing/hook-team";
import { ROUTES } from "./routes";

test("a key that is limited to a host sees and does nothing on another", async () => {
  const { ctx, admin, host, call, url, command, ask, pendingApproval } = await openHookTeam();
  const key = await issueKey(
    ctx,
    admin,
    { role: "admin", name: "limited", hostIds: [host.id] },
    admin,
  );
  const elsewhere = await command("touch tmp/a");
  const { id: foreign } = await pendingApproval(elsewhere);
  const own = await ask("touch b");

  expect((await call(key, "/runs")).body.runs).toMatchObject([{ id: own.runId }]);
  expect((await call(key, "/approvals")).body.approvals).toMatchObject([{ id: own.approvalId }]);
  const no = { decision: "reject", reason: "No" };
  for (const [path, body] of [
    [`/runs/${elsewhere}`],
    [`/runs/${elsewhere}/cancel`, {}],
    [`/approvals/${foreign}`],
    [`/approvals/${foreign}/decision`, no],
    ["/runs", { host: "practice", command: "ls" }],
    ["/checks", { host: "practice", command: "ls" }],
    ["/rules?host=practice&task=look"],
  ])
    expect((await call(key, path, body)).status, path).toBe(404);
  for (const { method, path } of ROUTES.filter((it) => !it.keepsToHosts))
    expect(await call(key, path, method === "POST" ? {} : undefined), path).toMatchObject(
      refusal(403, "limited"),
    );
  expect(
    (await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${key}` } })).status,
  ).toBe(403);
  expect((await call(key, `/approvals/${own.approvalId}/decision`, no)).body.status).toBe(
    "rejected",
  );
});

test("a hook's key must be for the external agents", async () => {
  const { ctx, host, call, hook } = await openHookTeam();
  async function askWith({ id }) {
    const key = await issueKey(ctx, "system", { role: "agent", name: "hook", hostIds: [id] });
    return hook("rm a.txt", {}, (path, body) => call(key, path, body));
  }
  expect((await askWith(host)).error.message).toContain("other hosts than external agents");
  expect(await askWith(await getExternalHost(ctx.db))).toHaveProperty("runId");
});

test("a key works until its day, and its last use is listed", async () => {
  const { ctx, call } = await openHookTeam();
  const key = await issueKey(ctx, "system", { role: "viewer", name: "brief", days: "30" });
  expect((await call(key, "/runs")).status).toBe(200);
  const { id, expiresAt, lastUsedAt } = (await listKeys(ctx.db)).at(-1)!;
  expect(Math.round((+expiresAt! - +lastUsedAt!) / 86_400_000)).toBe(30);
  await ctx.db.apiKey.update({ where: { id }, data: { expiresAt: new Date() } });
  expect(await call(key, "/runs")).toMatchObject(refusal(401, "This key expired on"));
});
