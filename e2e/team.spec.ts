import { existsSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, test } from "./support/fixtures";
import { inspect } from "./support/inspect";
import {
  approve,
  comeAlive,
  inviteAs,
  openDialog,
  runStatus,
  startRun,
  visit,
} from "./support/steps";

test("a team meets a quorum by keyboard, requeues, edits and breaks the glass @slow", async ({
  belay,
  page,
}) => {
  const has = (name) => existsSync(join(belay.dataDir, "practice/tmp", name));
  const other = await inviteAs(page, "approver");
  await visit(page, "/settings/hosts/1");
  const save = page.getByRole("button", { name: "Save approvals" });
  await comeAlive(save);
  await page.getByLabel("Ordinary quorum").fill("2");
  await page.getByLabel("High-risk quorum").fill("3");
  await save.click();
  await expect(page.getByText("only 2 people may approve")).toBeVisible();
  await page.getByLabel("High-risk quorum").fill("2");
  await page.getByLabel("First Admin").check();
  await page.getByLabel("Test approver").check();
  await save.click();
  await expect(page.getByText("Approvals saved.")).toBeVisible();
  await inspect(page, "host-approvals");

  await visit(other, "/approvals");
  await startRun(page, "Command", "touch tmp/one");
  await page.getByRole("button", { name: "Approve", exact: true }).click();
  await expect(page.getByText("1 of 2 approved: First Admin. 1 more needed.")).toBeVisible();
  await expect(page.getByText("You have approved this")).toBeVisible();
  await inspect(page, "quorum");
  await startRun(page, "Command", "touch tmp/two");
  await expect(other).toHaveTitle("(2) Approvals · Belay");
  expect(has("one")).toBe(false);

  await other.keyboard.press("j");
  await other.keyboard.press("r");
  await other.keyboard.type("a jar");
  await expect(other.getByLabel("Reason")).toHaveValue("a jar");
  await other.keyboard.press("Escape");
  await other.screenshot({ path: "test-results/screenshots/triage.png" });
  // It is pressed until it counts, and on past that: the next request must not get it.
  await expect(async () => {
    await other.keyboard.press("a");
    expect(has("one")).toBe(true);
  }).toPass({ intervals: [200] });
  await expect(other).toHaveTitle("(1) Approvals · Belay");
  await expect(other.getByRole("button", { name: "Approve", exact: true })).toBeEnabled();
  await other.keyboard.press("a");
  await other.keyboard.press("?");
  await expect(other.getByRole("dialog", { name: "Keys" })).toBeVisible();

  const db = new Database(join(belay.dataDir, "belay.db"), { timeout: 5000 });
  const past = "'2020-01-01T00:00:00.000+00:00'";
  db.exec(`UPDATE Approval SET expiresAt = ${past}; UPDATE Job SET dueAt = ${past}`);
  await expect(page.getByText("Nobody approved in time").first()).toBeVisible();
  await expect(other).toHaveTitle("Approvals · Belay");
  await page.getByRole("button", { name: "Requeue" }).click();
  await expect(page.getByText("Resubmitted from run 2")).toBeVisible();

  await openDialog(page, "Edit…");
  await page.getByRole("textbox", { name: "Command" }).fill("touch tmp/three");
  await page.getByRole("button", { name: "Resubmit" }).click();
  await expect(page).toHaveTitle("(1) Run 4 · Belay");
  await openDialog(page, "Break glass…");
  await page.getByLabel("Reason").fill("Nobody else is awake");
  await page.getByRole("button", { name: "Break glass and run" }).click();
  await expect(runStatus(page)).toHaveText("Finished");
  await expect(page.getByRole("article")).toContainText(/broke the glass.*Nobody else is awake/);
  expect([has("two"), has("three")]).toEqual([false, true]);
});

test("a command that keeps being approved brings its statement @slow", async ({ belay, page }) => {
  for (let round = 0; round < 3; round++) {
    await startRun(page, "Command", "touch tmp/ready");
    await approve(page);
    await expect(runStatus(page)).toHaveText("Finished");
  }
  await expect(page.getByText("- allow_run: touch tmp/ready")).toBeVisible();
  await inspect(page, "allowance");
  await page.getByRole("link", { name: "Open the rule editor" }).click();
  await page.waitForURL(`${belay.server.url}/rules/edit?host=1`);
});
