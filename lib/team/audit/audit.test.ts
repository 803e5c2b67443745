import { expect, test } from "vitest";
import { waiveRule } from "@/lib/operations/runs";
import { recordEvent } from "@/lib/platform/db";
import { invite } from "@/lib/team/auth";
import { openBelay } from "@/lib/testing/belay";
import { withDatabaseFile } from "@/lib/testing/database";
import { describeEvent } from "./describe";
import { exportAudit } from "./export";
import { auditFilter, listAudit } from "./list";
import { verifyDatabase } from "./verify-database";

test("real runs read as plain words, verify, and leave no secret in the export", async () => {
  const belay = await openBelay({ useModel: false });
  const { ctx, admin } = belay;
  const host = await belay.addHost("```belay\n- forbid: touch # password=hunter2secret\n```\n");
  const denied = await belay.ended(await belay.command("touch a", host.id));
  const input = { stepId: denied.steps[0]!.id, reason: "Needed, password=hunter2secret" };
  const runId = await waiveRule(ctx, admin, input);
  await belay.approve(runId);
  await belay.ended(runId);
  await belay.until(await belay.command("PGPASSWORD=hunter2secret psql", host.id), "waiting");
  const link = await invite(ctx, admin, { email: "new@example.com", role: "viewer" });

  const { rows } = await listAudit(ctx, admin, {});
  const sentences = rows.map(({ who, action }) => `${who} ${action}`);
  expect(sentences[0]).toBe("admin invited new@example.com as viewer");
  expect(sentences).toContain("admin waived a rule");
  expect(sentences).toContain("Belay saw a command end with exit code 0");
  expect(JSON.stringify(rows)).not.toMatch(/undefined|unknown|recorded “/);
  expect(rows).toContainEqual(
    expect.objectContaining({
      action: "approved a command",
      command: "touch a",
      runId,
      host: "scratch",
    }),
  );
  expect(rows.filter(({ version }) => version).map(({ action }) => action)).toContain(
    "recorded version 1 of the rules of scratch",
  );

  const text = await new Response(await exportAudit(ctx, admin)).text();
  expect(text).toContain("PGPASSWORD=[masked] psql");
  for (const secret of ["hunter2secret", link.split("/").at(-1), ctx.config.secret]) {
    expect(text).not.toContain(secret);
  }
  const { fault, head, blobs } = await withDatabaseFile(ctx.config.dataDir, verifyDatabase);
  expect([fault, head.seq, blobs.altered, blobs.absent]).toEqual([undefined, rows.length, 0, 0]);
});

test("the log is filtered and paged, and not for approvers", async () => {
  const { ctx, admin, addUser } = await openBelay({ useModel: false });
  const approver = await addUser("approver");
  await expect(listAudit(ctx, approver, {})).rejects.toThrow("auditor role");
  await expect(exportAudit(ctx, approver)).rejects.toThrow("auditor role");

  for (const [type, by] of [
    ["rule.waived", admin],
    ["rules.healed", "system"],
    ["model.answered", "model"],
    ["future.thing", approver],
  ]) {
    await ctx.transact((tx) => recordEvent(tx, { type, data: {}, by }));
  }
  const list = (query, size?) => listAudit(ctx, admin, auditFilter.parse(query), size);
  const found = async (query) => (await list(query)).rows.map(({ seq }) => seq);
  const days = (await list({})).rows.map(({ at }) => at.toISOString().slice(0, 10));

  expect(await found({ kind: "guard" })).toEqual([1]);
  expect(await found({ kind: "other" })).toEqual([4]);
  expect(await found({ person: "model" })).toEqual([3]);
  expect(await found({ person: approver.id })).toEqual([4]);
  expect(await found({ from: days.at(-1), to: days[0] })).toEqual([4, 3, 2, 1]);
  expect(await found({ from: "9999-12-31" })).toEqual([]);
  expect(await found({ to: "2020-01-01" })).toEqual([]);
  expect(await found({ kind: "x", person: "", from: "2026-02-30", before: "-1" })).toHaveLength(4);
  await ctx.db.user.update({ where: { id: approver.id }, data: { name: "Admin" } });
  const { rows, people } = await list({});
  const names = ["Admin (approver@example.com)", "admin (admin@example.com)"];
  expect([rows[0].who, rows[3].who]).toEqual(names);
  expect(people.map(({ name }) => name).sort()).toEqual(names);
  expect(await list({}, 2)).toMatchObject({ rows: [{ seq: 4 }, { seq: 3 }], next: 3 });
  expect(await list({ before: "3" }, 2)).toMatchObject({
    rows: [{ seq: 2 }, { seq: 1 }],
    next: undefined,
  });
});

test("an event with no wording, or of the wrong shape, shows its name and fields", () => {
  const names = { host: "", version: "", user: "" };
  const data = { channelName: "ops", wasSent: false, bodyDigest: "abc" };
  expect(describeEvent("future.gave_up", data, names)).toEqual({
    action: "recorded “future gave up”",
    detail: "channel name: ops · was sent: no",
  });
  expect(describeEvent("execution.ended", null, names).action).toBe("recorded “execution ended”");
});

test("a span of days holds its events, also one from a clock that was set back", async () => {
  const { ctx, admin } = await openBelay({ useModel: false });
  const times = ["01T12", "05T01", "04T23", "05T23", "06T01", "05T22", "09T12"];
  await ctx.db.event.createMany({
    data: times.map((time, at) => {
      const event = { type: "pause.changed", data: {}, actorKind: "system", hash: "h" };
      return { ...event, seq: at + 1, at: new Date(`2026-03-${time}:00:00Z`) };
    }),
  });
  const found = async (from, to) =>
    (await listAudit(ctx, admin, { from, to })).rows.map(({ seq }) => seq);
  expect(await found("2026-03-05", "2026-03-05")).toEqual([6, 4, 2]);
  expect(await found("0000-01-01", "9999-12-31")).toHaveLength(times.length);
});
