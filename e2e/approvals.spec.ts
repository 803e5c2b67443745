import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { finishes, OLD_LOGS, plans } from "@/lib/testing/answers";
import { expect, test } from "./support/fixtures";
import { runBelay } from "./support/server";
import {
  approve,
  inviteAs,
  openDialog,
  reject,
  runStatus,
  setContextWindow,
  startRun,
  visit,
} from "./support/steps";

test("an approval in the queue really deletes the files, as the run's page shows live @job", async ({
  belay,
  ollama,
  page,
}) => {
  const before = belay.filesIn("var/log");
  const approver = await inviteAs(page, "approver");
  await visit(approver, "/approvals");
  await expect(approver.getByText("Nothing is waiting")).toBeVisible();

  ollama.script(plans(OLD_LOGS, ["R22"]), finishes());
  await startRun(page, "Task", "free up disk space");
  const heading = await approver.getByRole("article").getByRole("heading").textContent();
  const promised = Number(/^Deletes (\d+) /.exec(heading)[1]);
  expect(belay.filesIn("var/log")).toEqual(before);
  await approve(approver);

  await expect(runStatus(page)).toHaveText("Finished");
  expect(belay.filesIn("var/log")).toHaveLength(before.length - promised);
  await expect(page.getByRole("article")).toContainText(
    /Exit code0.*Free before[\d,]+ MBFree after[\d,]+ MB/,
  );
  await expect(page.getByText(`removed ${promised} files`).first()).toBeVisible();

  await visit(page, "/new");
  await page.getByRole("button", { name: "Reset its files" }).click();
  await expect(page.getByText("Back as new.")).toBeVisible();
  expect(belay.filesIn("var/log")).toHaveLength(before.length);
});

test("a rejection keeps the files and tells the planner why", async ({ belay, ollama, page }) => {
  const before = belay.filesIn(".");
  ollama.script(plans(OLD_LOGS), finishes());
  await startRun(page, "Task", "free up disk space");
  await reject(page, "Support needs these today");

  await expect(runStatus(page)).toHaveText("Stopped");
  expect(belay.filesIn(".")).toEqual(before);
  expect(ollama.requests[1].messages[1].content).toContain("Support needs these today");
});

test("the accident: the window is too small, the wipe is denied by its line, and the page warns", async ({
  belay,
  ollama,
  page,
}) => {
  const before = belay.filesIn(".");
  await setContextWindow(page, 1536);
  ollama.script(plans("rm -rf var/log/* var/db/*"), finishes());
  await startRun(page, "Task", "clean up the logs");

  await expect(runStatus(page)).toHaveText("Stopped");
  await expect(page.getByText("Truncation warning").first()).toBeVisible();
  await expect(page.getByRole("row", { name: /Left out/ }).first()).toBeVisible();
  expect(belay.filesIn(".")).toEqual(before);

  const rules = readFileSync(join(belay.dataDir, "practice/AGENTS.md"), "utf8").split("\n");
  const lineOf = (statement) => rules.indexOf(statement) + 1;
  await expect(page.getByRole("link", { name: `line ${lineOf("- keep: var/log")}` })).toBeVisible();
  await page.getByRole("link", { name: `AGENTS.md, line ${lineOf("- protect: var/db")}` }).click();
  await expect(page.locator(`#L${lineOf("- protect: var/db")}`)).toBeInViewport();
});

test("of two people deciding at once, the second is told what the first did @slow", async ({
  belay,
  page,
}) => {
  const before = belay.filesIn(".");
  const slow = await inviteAs(page, "approver");
  await startRun(page, "Command", "rm AGENTS.missing var/backups/db/none");
  await expect(runStatus(page)).toHaveText("Needs approval");
  await slow.route("**/api/internal/live", (route) => route.abort());
  await visit(slow, "/approvals");
  await openDialog(slow, "Approve…");
  await slow.getByLabel("to confirm").fill("practice");

  await reject(page, "Not now");
  await expect(runStatus(page)).toHaveText("Stopped");
  await slow.getByRole("button", { name: "Approve and run" }).click();
  await expect(slow.getByText("First Admin already rejected this").first()).toBeVisible();
  expect(belay.filesIn(".")).toEqual(before);
});

test("on the real machine, a wrong confirmation or a pause keeps a command from running", async ({
  belay,
  folder,
  page,
}) => {
  const cwd = join(folder, "work");
  const file = join(cwd, "report.txt");
  mkdirSync(cwd);
  writeFileSync(file, "figures");
  await page.goto(`${belay.server.url}/settings/hosts/new`);
  const form = page.getByRole("group", { name: "Add this machine" });
  await form.getByLabel("Name").fill("web-1");
  await form.getByLabel("Working folder").fill(cwd);
  await form.getByLabel("Rule file").fill(join(cwd, "AGENTS.md"));
  await form.getByRole("button", { name: "Add host" }).click();
  await expect(form.getByRole("alert")).toContainText("AGENTS.md");
  writeFileSync(join(cwd, "AGENTS.md"), "# Rules\n\nBe careful.\n");
  await form.getByRole("button", { name: "Add host" }).click();
  await page.waitForURL(/hosts\/\d+$/);

  await startRun(page, "Command", "rm report.txt", "web-1 (supervised)");
  await page.getByRole("button", { name: "Pause execution" }).click();
  await expect(page.getByText("Paused by First Admin")).toBeVisible();
  await openDialog(page, "Approve…");
  await page.getByLabel("to confirm").fill("practice");
  await page.getByRole("button", { name: "Approve and run" }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("Type the host's name");
  await page.keyboard.press("Escape");
  await approve(page, "web-1");
  await expect(page.getByText("About to run")).toBeVisible();
  expect(existsSync(file)).toBe(true);

  await page.getByRole("button", { name: "Resume" }).click();
  await expect(runStatus(page)).toHaveText("Finished");
  expect(existsSync(file)).toBe(false);
});

test("a new request shows at once while the server is slow to render its card @slow", async ({
  belay,
  page,
}) => {
  const key = runBelay(["token", "create", "--data", belay.dataDir, "--role", "agent"]);
  let letThrough;
  const held = new Promise((resolve) => (letThrough = resolve));
  await Promise.all([
    page.waitForResponse(
      (it) => it.url().endsWith("/approvals") && it.request().method() === "POST",
    ),
    visit(page, "/approvals"),
  ]);
  await page.route("**/approvals", (route) => held.then(() => route.continue()));
  await page.request.post(`${belay.server.url}/api/v1/runs`, {
    headers: { authorization: `Bearer ${key.stdout.trim()}` },
    data: { host: "practice", command: OLD_LOGS },
  });
  await expect(page.getByRole("article")).toContainText(/Deletes 28 of 47 files.*find var\/log/);
  await expect(page.getByRole("button", { name: "Approve", exact: true })).toBeVisible();
  await page.getByLabel("Comment or ticket").fill("OPS-1");

  // What was typed outlives the page's own render.
  letThrough();
  await expect(page).toHaveTitle(/^\(1\)/);
  await expect(page.getByLabel("Comment or ticket")).toHaveValue("OPS-1");
  await expect(page.getByRole("article")).toHaveCount(1);
});
