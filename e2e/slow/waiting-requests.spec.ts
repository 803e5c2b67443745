// Things change while a request waits: its files, its voters, and whoever asked.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { makeProject, signedAs } from "../support/agents";
import { expect, test } from "../support/fixtures";
import { spawnBelay } from "../support/server";
import {
  approve,
  comeAlive,
  inviteAs,
  openDialog,
  press,
  runStatus,
  startRun,
  visit,
} from "../support/steps";

test("the wish for a copy still holds when a request is asked again", async ({ belay, page }) => {
  const write = (name) => writeFileSync(join(belay.dataDir, "practice/tmp", name), name);
  write("first.old");
  await startRun(page, "Command", "rm tmp/*.old");
  const choice = page.getByLabel("Undo");
  await comeAlive(choice);
  await expect(choice).toHaveValue("false");
  await choice.selectOption("true");
  write("late.old");
  await approve(page);
  await expect(page.getByRole("list", { name: "Why it stopped" })).toContainText("1 more file");
  await approve(page);
  await expect(runStatus(page)).toHaveText("Finished");
  await expect(page.getByRole("button", { name: "Restore", exact: true })).toBeVisible();
});

test("a vote that lapsed is not listed as an approval", async ({ belay, page }) => {
  void belay;
  const voter = await inviteAs(page, "approver");
  async function setQuorum(quorum: string) {
    await visit(page, "/settings/hosts/1");
    await comeAlive(page.getByLabel("Ordinary quorum"));
    await page.getByLabel("Ordinary quorum").fill(quorum);
    await page.getByLabel("High-risk quorum").fill(quorum);
    await page.getByLabel("First Admin").check();
    await page.getByLabel("Test approver").check();
    await press(page, "Save approvals");
    await expect(page.getByText("Approvals saved.")).toBeVisible();
  }
  await setQuorum("2");
  await startRun(page, "Command", "touch tmp/one");
  await visit(voter, "/runs/1");
  await press(voter, "Approve");
  await expect(page.getByText("1 of 2 approved: Test approver")).toBeVisible();
  await setQuorum("1");

  await visit(page, "/settings/people");
  const disable = page
    .getByRole("listitem")
    .filter({ hasText: "Test approver" })
    .getByRole("button", { name: "Disable" });
  await comeAlive(disable);
  await disable.click();
  await expect(page.getByRole("button", { name: "Enable" })).toBeVisible();
  await visit(page, "/runs/1");
  await press(page, "Approve");
  await expect(runStatus(page)).toHaveText("Finished");
  await expect(page.getByRole("article")).toContainText("Approved by First Admin (solo mode).");
});

test("the request of a revoked key can no longer be approved", async ({ belay, folder, page }) => {
  const call = {
    cwd: makeProject(folder),
    tool_name: "Bash",
    tool_input: { command: "rm old.txt" },
  };
  const env = { ...signedAs(belay, "agent"), HOME: folder };
  await spawnBelay(["hook", "claude", "--wait", "0"], { input: JSON.stringify(call), env });
  await visit(page, "/runs/1");
  await expect(runStatus(page)).toHaveText("Needs approval");

  await visit(page, "/settings/keys");
  await openDialog(page, "Revoke…");
  await press(page, "Revoke key");
  await expect(page.getByRole("dialog")).toBeHidden();
  await visit(page, "/runs/1");
  await expect(runStatus(page)).toHaveText("Cancelled");
  await expect(page.getByText("which started it, was revoked").first()).toBeVisible();
  await expect(page.getByRole("button", { name: /^Approve/ })).toBeHidden();
});
