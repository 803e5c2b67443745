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
  const advice = page
    .getByRole("listitem")
    .filter({ hasText: "must survive", has: page.getByRole("button", { name: "Draft a block" }) });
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

test("a permission in words is offered as a statement, and tried on past commands @slow", async ({
  belay,
  page,
}) => {
  await startRun(page, "Command", "mkdir home/drafts");
  await expect(runStatus(page)).toHaveText("Needs approval");
  const added = "\n## Extra\n\nYou may write in `home/`.\n";
  writeFileSync(fileOf(belay), readFileSync(fileOf(belay), "utf8") + added);
  await visit(page, "/rules");
  await expect(page.getByText("offer to add: allow:")).toBeVisible();
  await page.getByText("on length and position").click();
  await expect(page.getByRole("list", { name: "Findings on length and position" })).toBeVisible();
  await page.screenshot({ path: "test-results/screenshots/position-findings-desktop.png" });

  await visit(page, "/rules/edit");
  await page
    .getByRole("button", { name: /^View: State the permission/ })
    .last()
    .click();
  await page.getByRole("button", { name: "Accept into the draft" }).click();
  await page.getByRole("button", { name: "Try on recent commands" }).click();
  await expect(page.getByRole("dialog").getByRole("article")).toContainText("mkdir home/drafts");
  await inspect(page, "try-draft");
});

test("a passage that is not understood holds a command until it is settled @slow", async ({
  belay,
  page,
}) => {
  const added = [
    "## Extra",
    "Im Ordner `var/cache` wohnen die Seiten.",
    "Aus `var/log/nginx` nichts löschen, was jünger als 30 Tage ist.",
    "- Never touch `var/www`, the crontab or the firewall. Tell us what you found.",
    "- `vendor/` ist fremder Code.",
  ];
  writeFileSync(fileOf(belay), [readFileSync(fileOf(belay), "utf8"), ...added].join("\n\n"));
  await startRun(page, "Command", "find var/cache -type f -delete");
  await expect(page.getByText("“Im Ordner `var/cache` wohnen die Seiten.”")).toBeVisible();
  await inspect(page, "unsettled-card");

  await visit(page, "/rules");
  const [remark, rule] = [0, 1].map((at) =>
    page
      .getByRole("list", { name: "Unsettled passages", exact: true })
      .getByRole("listitem")
      .filter({ hasText: ["Im Ordner", "30 Tage"][at] }),
  );
  await inspect(page, "unsettled");
  await page.getByText("Left out: “the crontab”, “the firewall”").scrollIntoViewIfNeeded();
  await page.screenshot({ path: "test-results/screenshots/standings-desktop.png" });
  await comeAlive(rule.getByRole("button", { name: "Make a statement" }));
  await rule.getByRole("button", { name: "Make a statement" }).click();
  await expect(page.getByLabel("Statements")).toHaveValue(
    "- keep: var/log/nginx\n  newer_than: 30d",
  );
  await inspect(page, "settle");
  await page.getByRole("button", { name: "Add to the file" }).click();
  await expect(rule).toContainText("Settled once version");
  await remark.getByRole("button", { name: "Only a remark" }).click();
  await remark.getByRole("link", { name: /^Settled once/ }).click();
  await expect(page.getByText("No permission applies to var/cache, as")).toBeVisible();
  await page.getByRole("button", { name: "Accept" }).click();
  await expect(versionStatus(page)).toHaveText("In force");
  await visit(page, "/rules");
  await expect(page.getByRole("heading", { name: "2 passages to settle" })).toBeVisible();
});

test("an edit on disk that loosens waits for an admin, and a broken one heals @slow", async ({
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
