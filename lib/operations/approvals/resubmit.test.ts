import { expect, test } from "vitest";
import { wake } from "@/lib/platform/jobs";
import { openTeam } from "@/lib/testing/team";
import { resubmit } from "./resubmit";

test("an edit is a new run of the editor's, with no votes, that waits even if it only reads", async () => {
  const { ctx, ada, bo, ask, ended, until } = await openTeam({ highRiskQuorum: 2 });
  const { runId, stepId, yes } = await ask("rm a.txt");
  await yes(bo);
  await expect(resubmit(ctx, ada, { stepId, command: " " })).rejects.toThrow("is empty");
  await until(runId, "waiting");

  const next = await resubmit(ctx, ada, { stepId, command: "cat a.txt" });
  expect(await until(next, "waiting")).toMatchObject({
    requesterId: "ada",
    steps: [{ command: "cat a.txt", replaces: { runId }, approval: { votes: [] } }],
  });
  expect((await ended(runId)).status).toBe("cancelled");
  await expect(yes(ada)).rejects.toThrow("withdrawn");
  await expect(resubmit(ctx, bo, { stepId })).rejects.toThrow(`as run ${next}`);
});

test("an edit meets the guard, and a decided command cannot be resubmitted", async () => {
  const { ctx, ada, host, ask, ended } = await openTeam();
  const { stepId } = await ask("rm a.txt");
  const next = await resubmit(ctx, ada, { stepId, command: `rm ${host.rulesFile}` });
  const [denied] = (await ended(next)).steps;
  expect(denied.status).toBe("denied");
  await expect(resubmit(ctx, ada, { stepId: denied.id })).rejects.toThrow("no longer waits");
});

test("an expired command is requeued, unless its secret is gone", async () => {
  const { ctx, ada, ask, ended, until } = await openTeam({ highRiskQuorum: 2 });
  const plain = await ask("rm a.txt");
  const secret = await ask("mysql --password=hunter2abc -e 'DROP TABLE t'");
  await plain.yes(ada);
  await ctx.transact(async (tx) => {
    await tx.approval.updateMany({ data: { expiresAt: new Date(0) } });
    await wake(tx);
  });
  expect((await ended(plain.runId)).outcome).toContain("Too few people approved in time");
  await ended(secret.runId);

  await expect(resubmit(ctx, ada, secret)).rejects.toThrow("Type the secret");
  expect(await until(await resubmit(ctx, ada, plain), "waiting")).toMatchObject({
    requesterId: "ada",
    steps: [{ command: "rm a.txt", tally: { missing: 2 } }],
  });
});
