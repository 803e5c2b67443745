import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/fixtures";
import { openDialog, press, runStatus, startRun } from "../support/steps";

test("a copy is chosen in the high-risk dialog, is not lost to one click, and restores a tree", async ({
  belay,
  page,
}) => {
  const folder = join(belay.dataDir, "practice/work");
  mkdirSync(join(folder, "old/empty"), { recursive: true });
  writeFileSync(Buffer.from(`${folder}/old/caf\xe9`, "latin1"), "odd");
  for (const name of ["a", "b", "config"]) writeFileSync(join(folder, name), name);
  const shot = (name) => page.screenshot({ path: `test-results/screenshots/undo-${name}.png` });
  const dialog = page.getByRole("dialog");

  await startRun(page, "Command", "cd work && rm -rf old && mv a b && echo new > config");
  await expect(page.getByText("byte 0xE9").first()).toBeAttached();
  await openDialog(page, "Approve…");
  await dialog.getByLabel("Undo").selectOption("false");
  await expect(page.getByLabel("Undo").first()).toHaveValue("false");
  await dialog.getByLabel("Undo").selectOption("true");
  await shot("dialog");
  await page.getByLabel("to confirm").fill("practice");
  await press(page, "Approve and run");
  await expect(runStatus(page)).toHaveText("Finished");

  await openDialog(page, "Delete…");
  await expect(dialog).toContainText("can then no longer be undone");
  await shot("delete");
  await page.keyboard.press("Escape");
  await press(page, "Restore");
  await expect(page.getByText(/^Restored 3 files/)).toBeVisible();
  await expect(page.getByText(/work\/config\.before-restore-/)).toBeVisible();
  await shot("restored");
  expect(readdirSync(folder).filter((name) => !name.includes("before-restore"))).toEqual([
    "a",
    "b",
    "config",
    "old",
  ]);
  expect(readdirSync(join(folder, "old"), "latin1")).toEqual(["caf\xe9", "empty"]);
});
