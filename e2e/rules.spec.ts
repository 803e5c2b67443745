import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/fixtures";
import { inspect } from "./support/inspect";
import { comeAlive, runStatus, startRun, visit } from "./support/steps";

const fileOf = (belay) => join(belay.dataDir, "practice", "AGENTS.md");
const versionStatus = (page) => page.getByRole("status", { name: "Version status" });

test("a rule typed in prose is enforced, and a model's block counts once it is accepted", async ({
  belay,
  ollama,
  page,
}) => {
  await visit(page, "/rules/edit");
  const editor = page.getByRole("textbox", { name: "Rules" });
  await comeAlive(editor);
  const added = "\n## Extra\n\n- Never run `du`.\n- What people keep at home must survive.\n";
  await editor.fill(readFileSync(fileOf(belay), "utf8") + added);
  await page.getByText("Advice only (").click();
  const advice = page.getByRole("listitem").filter({ hasText: "must survive" });
  await expect(advice).toBeVisible();
  await inspect(page, "editor");

  ollama.script({ json: { kind: "protect", path: "home" } });
  await advice.getByRole("button", { name: "Draft a block" }).click();
  await expect(page.getByRole("dialog")).toContainText("- protect: home");
  await inspect(page, "proposal");
  await page.getByRole("button", { name: "Accept into the draft" }).click();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Saved.")).toBeVisible();

  await startRun(page, "Command", "du -sh var");
  await expect(page.getByText("Never run `du`.")).toBeVisible();
  await visit(page, "/rules");
  await page.getByLabel("Which rules govern").fill("home/notes.txt");
  await page.getByRole("button", { name: "Look up" }).click();
  await expect(page.getByRole("list", { name: "Governing rules" })).toContainText("Enforced");
  const graph = await page.request.get(`${belay.server.url}/api/internal/rules/1`);
  expect(await graph.text()).toContain("belay:protects");
});

test("an edit on disk that loosens waits for an admin, and a broken one heals", async ({
  belay,
  page,
}) => {
  const original = readFileSync(fileOf(belay), "utf8");
  await startRun(page, "Command", "rm var/log/app/app.log");
  await expect(runStatus(page)).toHaveText("Stopped");

  writeFileSync(fileOf(belay), original.replace(/## 22[^]*/, "## 22. Logs\n\nThey may go.\n"));
  await page.getByRole("link", { name: "Review" }).click();
  await expect(versionStatus(page)).toHaveText("Needs an admin");
  await expect(page.getByRole("article")).toContainText("rm var/log/app/app.log");
  await inspect(page, "version");
  await page.getByRole("button", { name: "Accept" }).click();
  await expect(versionStatus(page)).toHaveText("In force");

  await page.getByRole("link", { name: "All versions" }).click();
  await expect(page.getByRole("link", { name: /^Version 1/ })).toBeVisible();
  await inspect(page, "versions");
  await page.getByRole("link", { name: /^Version 1/ }).click();
  await page.getByRole("button", { name: "Revert to this version" }).click();
  await expect.poll(() => readFileSync(fileOf(belay), "utf8")).toBe(original);

  const banner = page.getByText("cannot be used as they are");
  writeFileSync(fileOf(belay), original.replace("protect:", "protekt:"));
  await expect(banner).toBeVisible();
  writeFileSync(fileOf(belay), original);
  await expect(banner).toBeHidden();
});
