import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/fixtures";
import { inspect } from "../support/inspect";
import { runBelay } from "../support/server";
import { runStatus, signIn, startRun, visit } from "../support/steps";

const BAN = "\n```belay\n- forbid: uptime\n```\n";
const loosened = (text: string): string =>
  text.replace(/## 22[^]*/, "## 22. Logs\n\nThey may go.\n");

test("with the secret deleted, loosened files wait for an admin", async ({ belay, page }) => {
  const file = join(belay.dataDir, "practice", "AGENTS.md");
  await visit(page, "/rules");
  await belay.server.stop();
  rmSync(join(belay.dataDir, "secret"));
  writeFileSync(file, loosened(readFileSync(file, "utf8")));
  const { stdout } = runBelay(["doctor", "--data", belay.dataDir]);
  expect(stdout).toMatch(/FAIL Secret key: .*secret was deleted or changed/);

  await belay.restart("SIGTERM");
  await expect.poll(belay.server.output).toMatch(/deleted or changed[^]*every change is denied/);
  await visit(page, "/new");
  await signIn(page, "admin@example.com");
  await expect(page.getByText("cannot be used as they are")).toBeVisible();
  await startRun(page, "Command", "rm var/log/app/app.log");
  await expect(runStatus(page)).toHaveText("Stopped");
  await inspect(page, "key-lost-run");

  await page.getByRole("link", { name: "Review" }).click();
  await expect(page.getByText("Belay cannot tell what this version loosens")).toBeVisible();
  await inspect(page, "key-lost-version");
  await page.getByRole("button", { name: "Accept" }).click();
  await expect(page.getByText("cannot be used as they are")).toBeHidden();
  await page.getByRole("link", { name: "All versions" }).click();
  await page.getByRole("link", { name: /^Version 1/ }).click();
  await expect(page.getByText("This version cannot be shown")).toBeVisible();
  await inspect(page, "key-lost-earlier");
});

test("a revert shows the bans of a rejected version that it would drop", async ({
  belay,
  page,
}) => {
  const file = join(belay.dataDir, "practice", "AGENTS.md");
  const original = readFileSync(file, "utf8");
  await visit(page, "/rules");
  writeFileSync(file, loosened(original) + BAN);
  await page.getByRole("link", { name: "Review" }).click();
  await page.getByRole("button", { name: "Reject" }).click();
  await expect(page.getByText("along with all that version 2 tightens")).toBeVisible();

  await page.getByRole("link", { name: "Review" }).click();
  await expect(page.getByRole("list", { name: "A revert would loosen" })).toContainText("uptime");
  await inspect(page, "revert");
  await page.getByRole("button", { name: "Revert to this version" }).click();
  await expect.poll(() => readFileSync(file, "utf8")).toBe(original);
});
