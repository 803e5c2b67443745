import { mkdirSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { checkCommand } from "@/lib/engine/guard";
import { parseRules } from "@/lib/engine/rules";
import { localFacts } from "@/lib/platform/machines";
import { quoteRules } from "@/lib/policy/assessment";
import { makeProject, signedAs } from "../support/agents";
import { expect, test } from "../support/fixtures";
import { inspect } from "../support/inspect";
import { spawnBelay } from "../support/server";
import { approve, comeAlive, inviteAs, openDialog, press, visit } from "../support/steps";

const RULES = `\`\`\`belay
- environment: prod
  contexts: prod-eu
  decided_by: sre
\`\`\``;

/** Posts what a hook would. The commands are only ever checked. */
function agentOf(belay, folder) {
  const cwd = join(folder, "shop");
  mkdirSync(cwd);
  const rules = parseRules(RULES, join(cwd, "AGENTS.md"));
  const { BELAY_KEY } = signedAs(belay, "agent");
  return async (command) => {
    const facts = localFacts({ PATH: process.env.PATH, HOME: cwd });
    const policy = { constraints: rules.constraints, ruleFiles: [], opensApprovals: true };
    const found = quoteRules(await checkCommand({ command, cwd, policy, facts }), rules);
    const assessment = { ...found, affectedCount: found.affected.length };
    const call = { client: "Claude Code", machine: "ada-laptop", cwd, command, ruleVersion: "1" };
    const response = await fetch(`${belay.server.url}/api/v1/hooks`, {
      method: "POST",
      headers: { authorization: `Bearer ${BELAY_KEY}` },
      body: JSON.stringify({ ...call, assessment }),
    });
    return response.json();
  };
}

test("a group decides, and gives a grant that is then revoked", async ({ belay, folder, page }) => {
  const hook = agentOf(belay, folder);
  const deletePod = (name) => hook(`kubectl --context prod-eu -n shop delete pod ${name}`);
  const member = await inviteAs(page, "approver");
  await deletePod("web-1");
  await visit(page, "/approvals");
  await expect(page.getByText("the group sre, which does not exist")).toBeVisible();
  await inspect(page, "group-missing");

  await visit(page, "/settings/people");
  await comeAlive(page.getByLabel("Group name"));
  await page.getByLabel("Group name").fill("sre");
  await page.getByLabel("Quorum").fill("2");
  for (const name of ["First Admin", "Test approver"])
    await page.getByRole("checkbox", { name }).check();
  await press(page, "Add group");
  await expect(page.getByRole("list", { name: "Groups" })).toContainText("Needs 2 of");
  await inspect(page, "groups");
  await openDialog(page, "Edit…");
  await press(page, "Save group");
  await expect(page.getByText("Group saved.")).toBeVisible();

  for (const [person, button] of [
    [member, "Grant…"],
    [page, "Join the grant…"],
  ]) {
    await visit(person, "/approvals");
    if (person === page) await inspect(page, "group-waiting");
    await openDialog(person, button);
    await person.getByLabel("Type its target, prod, to confirm").fill("prod");
    if (person === page) await inspect(page, "grant-dialog");
    await press(person, "Approve and grant");
    await expect(person.getByRole("dialog")).toBeHidden();
  }
  expect((await deletePod("web-1")).decision).toBe("approved");
  expect((await deletePod("web-2")).decision).toBe("approved");
  const grants = page.getByRole("list", { name: "Grants" });
  await expect(grants).toContainText("Used 1 time: run 2");
  await inspect(page, "grants");
  await press(page, "Revoke");
  await expect(grants).toContainText("it was revoked");
  expect((await deletePod("web-3")).decision).toBe("wait");
});

test("a hook's denial is waived from its run's page", async ({ belay, folder, page }) => {
  const cwd = makeProject(folder);
  const env = { ...signedAs(belay, "agent"), HOME: folder };
  const input = JSON.stringify({
    cwd,
    tool_name: "Bash",
    tool_input: { command: "rm data/orders.db" },
  });
  const hook = async () =>
    (await spawnBelay(["hook", "claude", "--wait", "0"], { input, env })).stdout;
  expect(await hook()).toContain("Belay denies");
  await visit(page, "/runs/1");
  await openDialog(page, "Waive the rule…");
  await page.getByLabel("Reason").fill("It is a copy");
  await press(page, "Waive it");
  await expect(page.getByText("Tell Claude Code to try the same command again")).toBeVisible();
  await inspect(page, "hook-waived");

  expect(await hook()).toContain("Still waiting");
  await expect(page.getByText("which was waived").first()).toBeVisible();
  await inspect(page, "hook-waived-waiting");
  await approve(page, hostname());
  expect(await hook()).toContain("Approved in Belay");
  expect(await hook()).toContain("Belay denies");
});
