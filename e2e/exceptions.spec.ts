import { expect, test } from "./support/fixtures";
import { approve, comeAlive, openDialog, runStatus, startRun, visit } from "./support/steps";

test("a command is checked as it is typed, waived, run with a copy and undone", async ({
  belay,
  page,
}) => {
  const before = belay.filesIn("var/log");
  await visit(page, "/check");
  const field = page.getByLabel("Command", { exact: true });
  await comeAlive(field);
  await field.fill("find var/log -type f -mtime +7 -delete");
  await expect(page.getByRole("article")).toContainText("Allowed");
  await field.fill("find var/log -type f -mtime -7 -delete");
  await expect(page.getByRole("article")).toContainText("Denied");

  await startRun(page, "Command", "rm var/log/app/app.log");
  await openDialog(page, "Waive the rule…");
  await page.getByLabel("Reason").fill("It is filling the disk");
  await page.getByRole("button", { name: "Waive it" }).click();
  await expect(page.getByText("First Admin waived line").first()).toBeVisible();
  await comeAlive(page.getByLabel("Undo"));
  await page.getByLabel("Undo").selectOption("true");
  await page.screenshot({ path: "test-results/screenshots/waived.png" });
  await approve(page);
  await expect(runStatus(page)).toHaveText("Finished");
  expect(belay.filesIn("var/log")).toHaveLength(before.length - 1);

  await page.screenshot({ path: "test-results/screenshots/kept.png" });
  await page.getByRole("button", { name: "Restore" }).click();
  await expect(page.getByText(/^Restored 1 file/)).toBeVisible();
  expect(belay.filesIn("var/log")).toEqual(before);
});
