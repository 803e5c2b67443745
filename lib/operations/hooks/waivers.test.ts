import { expect, test } from "vitest";
import { reject } from "@/lib/operations/approvals";
import { loadRun, waiveRule } from "@/lib/operations/runs";
import { wake } from "@/lib/platform/jobs";
import { openHookTeam } from "@/lib/testing/hook-team";

const RM = "rm a.txt";

async function open() {
  const team = await openHookTeam("- protect: a.txt\n- forbid: rmdir");
  const waived = { file: team.at("AGENTS.md"), line: 2 };
  async function waive(runId, actor = team.admin) {
    const [{ id: stepId }] = (await loadRun(team.ctx.db, runId)).steps;
    return waiveRule(team.ctx, actor, { stepId, reason: "It is a copy" });
  }
  return { ...team, waived, waive };
}

test("a waived call waits for approval, and is released once", async () => {
  const { ada, agent, hook, yes, waive, waived } = await open();
  expect(await hook(RM, { waived })).toMatchObject({ decision: "deny", runId: 1 });
  await expect(waive(1)).rejects.toThrow("other grounds");
  expect((await hook(RM)).waive).toBeUndefined();
  await expect(waive(2, ada)).rejects.toThrow("only an admin");
  const runId = await waive(2);
  await expect(waive(2)).rejects.toThrow("already waived");

  expect((await hook(RM, { machine: "other" })).waive).toBeUndefined();
  expect((await hook(RM, { waived, machine: "other" })).decision).toBe("deny");
  expect((await hook(RM, { waived: { ...waived, line: 3 } })).decision).toBe("deny");
  expect(await hook(RM)).toMatchObject({ decision: "deny", waive: waived, runId });
  expect(await hook(RM, { waived })).toMatchObject({
    decision: "wait",
    reason: "It breaks line 2 of AGENTS.md, which was waived.",
    runId,
  });
  expect((await agent(`/runs/${runId}`)).body.status).toBe("waiting");
  await yes(runId);
  expect((await hook(RM)).waive).toEqual(waived);
  expect((await hook(RM, { waived })).decision).toBe("approved");
  expect((await hook(RM, { waived })).decision).toBe("deny");
  expect((await hook(RM)).waive).toBeUndefined();
});

test("a waiver ends with a rejection, other rules, or its time", async () => {
  const { ctx, ada, hook, waive, waived, ended, pendingApproval } = await open();
  const deniedAndWaived = async () => waive((await hook(RM)).runId);

  const rejected = await deniedAndWaived();
  await hook(RM, { waived });
  await reject(ctx, ada, { approvalId: (await pendingApproval(rejected)).id, reason: "No" });
  expect((await hook(RM, { waived })).reason).toBe("ada rejected it: No");

  const outdated = await deniedAndWaived();
  expect((await hook(RM, { ruleVersion: "2" })).waive).toBeUndefined();
  expect((await ended(outdated)).outcome).toContain("rules have changed");

  const forgotten = await deniedAndWaived();
  await ctx.db.run.update({ where: { id: forgotten }, data: { createdAt: new Date(0) } });
  await ctx.transact((tx) => wake(tx, forgotten));
  expect((await ended(forgotten)).outcome).toContain("in time");
  expect((await hook(RM, { waived })).decision).toBe("deny");
});
