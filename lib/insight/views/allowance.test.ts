import { appendFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { reject } from "@/lib/operations/approvals";
import { openTeam } from "@/lib/testing/team";
import { offerAllowance } from "./allowance";

async function approvedThrice(command) {
  const team = await openTeam();
  const offer = async (run, actor = team.admin) =>
    offerAllowance(team.ctx, actor, { run, step: run.steps[0] });
  writeFileSync(team.at("job.sh"), "touch b.txt\n");
  let run;
  for (let round = 0; round < 3; round++) {
    if (run) expect(await offer(run)).toBeUndefined();
    writeFileSync(team.at("a.txt"), "a");
    const { runId, yes } = await team.ask(command);
    await yes(team.ada);
    run = await team.ended(runId);
    expect(run.status).toBe("finished");
  }
  return { ...team, offer, run };
}

test("the third yes brings an admin the statement, and a no takes it away", async () => {
  const { ctx, ada, ask, offer, run } = await approvedThrice("touch b.txt");
  expect((await offer(run)).text).toBe("```belay\n- allow_run: touch b.txt\n```");
  expect(await offer(run, ada)).toBeUndefined();
  await reject(ctx, ada, { ...(await ask("touch b.txt")), reason: "No." });
  expect(await offer(run)).toBeUndefined();
});

test("a deletion is offered by its path, unless another rule would still ask", async () => {
  const { at, host, offer, run } = await approvedThrice("rm a.txt");
  expect((await offer(run)).text).toContain(`- allow_delete: ${at("a.txt")}\n`);
  appendFileSync(host.rulesFile, "\n```belay\n- confirm: rm\n```\n");
  expect(await offer(run)).toBeUndefined();
});

test.each([
  "sh job.sh",
  "touch *.txt",
  "perl -e 'utime undef, undef, q(a.txt)'",
  "PASSWORD=hunter2abc touch b.txt",
])("nothing is offered for %s", async (command) => {
  const { offer, run } = await approvedThrice(command);
  expect(await offer(run)).toBeUndefined();
});
