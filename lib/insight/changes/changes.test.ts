import { expect, test } from "vitest";
import { approve, breakGlass, reject } from "@/lib/operations/approvals";
import { listAudit } from "@/lib/team/audit";
import { openHookTeam } from "@/lib/testing/hook-team";
import { openRulebook, stating } from "@/lib/testing/rulebook";
import { exportChanges } from "./export";
import { changeFilter, listPeriods } from "./filter";
import { listChanges } from "./list";

const listed = async (db, filter = {}, size?) =>
  (await listChanges(db, changeFilter.parse(filter), size)).rows;
const commandsOf = async (...given) => (await listed(...given)).map(({ command }) => command);

test("each command that ran and changed something has a row, with who asked, who approved, why and what came of it", async () => {
  const rules = stating("environment: prod\n  hosts: scratch", "allow: write host/notes");
  const { ctx, admin, host, addUser, command, pendingApproval, ended } = await openRulebook(
    rules,
    "autonomous",
  );
  const ada = await addUser("approver", "ada");
  async function run(text, decide?, by = ada, input = {}) {
    const runId = await command(text, host.id);
    if (decide)
      await decide(ctx, by, {
        approvalId: (await pendingApproval(runId)).id,
        confirmation: "prod",
        ...input,
      });
    await ended(runId);
  }
  await run("ls");
  await run("rm b", reject, ada, { reason: "No" });
  await run("rm a", approve, ada, { comment: "=OPS-7, password=hunter2secret" });
  await run("echo hi > notes");
  await run("rm b missing", breakGlass, admin, { reason: "Nobody is awake" });

  const all = { host: "scratch", environments: ["prod"], isProduction: true, askedBy: "admin" };
  expect(await listed(ctx.db)).toMatchObject([
    {
      ...all,
      approvedBy: ["admin"],
      clearedBy: "Broke the glass: Nobody is awake",
      outcome: "failed",
    },
    { ...all, approvedBy: [], clearedBy: "Allowed by the rules", outcome: "succeeded" },
    { ...all, command: "rm a", approvedBy: ["ada"], result: "Exit code 0.\nRemoved 1 file, 1 B." },
  ]);
  const csv = await new Response(exportChanges(ctx, changeFilter.parse({}))).text();
  expect(csv.split("\r\n")).toHaveLength(5);
  expect(csv).toContain(',ada,Approved,"ada: =OPS-7, password=');
  expect(csv).not.toContain("hunter2");

  const auditor = await addUser("auditor");
  const { rows } = await listAudit(ctx, auditor, { kind: "approvals" });
  expect(rows.map(({ detail }) => detail).join()).toContain("OPS-7");
  await expect(listAudit(ctx, ada, {})).rejects.toThrow("needs the auditor role");
  await expect(approve(ctx, auditor, {})).rejects.toThrow("needs the approver role");
});

test("only what is known to be elsewhere is left out of production", async () => {
  const environments = Object.entries({ prod: "db-1", staging: "db-2", live: "db-3" });
  const team = await openHookTeam(
    environments.map(([name, host]) => `- environment: ${name}\n  hosts: ${host}`).join("\n"),
  );
  const { ctx, hook, yes, ada } = team;
  const drop = (host) => `psql -h ${host} -c 'drop table a'`;
  for (const [confirmation, host] of [...environments, ["db-4", "db-4"]]) {
    const { runId } = await hook(drop(host), { intent: "Tidy up" });
    await yes(runId, ada, { confirmation });
    await hook(drop(host), { intent: "Tidy up" });
  }
  const practice = await team.command("touch tmp/a");
  await team.approve(practice);
  await team.ended(practice);

  expect(await commandsOf(ctx.db)).toEqual(["db-4", "db-3", "db-1"].map(drop));
  expect(await commandsOf(ctx.db, { environment: "Staging" })).toEqual([drop("db-2")]);
  expect(await commandsOf(ctx.db, { where: "anywhere", host: team.practice.id })).toEqual([
    "touch tmp/a",
  ]);
  expect(await listed(ctx.db, { where: "known" })).toMatchObject([
    { host: "laptop", approvedBy: ["ada"], why: "The agent said: Tidy up", outcome: "unknown" },
  ]);

  await ctx.db.change.updateMany({ data: { at: new Date("2026-12-31T23:59:59Z") } });
  const [, lastQuarter] = listPeriods(new Date("2027-01-02"));
  expect(lastQuarter).toMatchObject({ from: "2026-10-01", to: "2026-12-31" });
  const [first] = await listed(ctx.db, lastQuarter, 1);
  expect(await commandsOf(ctx.db, { ...lastQuarter, before: first!.stepId })).toEqual(
    ["db-3", "db-1"].map(drop),
  );
  expect(await listed(ctx.db, { from: "2027-01-01" })).toEqual([]);
});

test("a call under a grant names whoever gave the grant", async () => {
  const { ctx, hook, yes, ada } = await openHookTeam();
  const command = "systemctl restart nginx";
  await yes((await hook(command)).runId, ada, { grant: "30min", comment: "OPS-9" });
  await hook(command);
  await hook(command);
  expect(await listed(ctx.db)).toMatchObject([
    {
      approvedBy: ["ada"],
      clearedBy: "A grant from an earlier approval",
      comments: ["ada: OPS-9"],
    },
    { clearedBy: "Approved" },
  ]);
});
