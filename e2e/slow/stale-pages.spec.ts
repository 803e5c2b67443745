// Pages must act on what is in front of the person, and say only what is still true.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { reader } from "@/lib/testing/reader";
import { startReceiver } from "@/lib/testing/receiver";
import { expect, test } from "../support/fixtures";
import { inspect } from "../support/inspect";
import {
  addChannel,
  comeAlive,
  createAccount,
  createInvitation,
  holdBack,
  openDialog,
  press,
  runStatus,
  setContextWindow,
  signIn,
  startRun,
  visit,
} from "../support/steps";

const fileOf = (belay) => join(belay.dataDir, "practice", "AGENTS.md");

test("text typed during a save is kept", async ({ belay, page }) => {
  await visit(page, "/rules/edit");
  const editor = page.getByRole("textbox", { name: "Rules" });
  await comeAlive(editor);
  const first = `${await editor.inputValue()}\nBe brief.\n`;
  const second = `${first}\nBe kind.\n`;
  await editor.fill(first);
  const release = await holdBack(page, /rules\/edit/);
  const save = page.getByRole("button", { name: "Save", exact: true });
  await save.click();
  await expect(save).toBeDisabled();
  await editor.fill(second);
  release();

  await expect(save).toBeEnabled();
  expect(readFileSync(fileOf(belay), "utf8")).toBe(first);
  await expect(editor).toHaveValue(second);
  await expect(page.getByText(/Saved\.|has changed on disk/)).toBeHidden();
  await save.click();
  await expect(page.getByText("Saved.")).toBeVisible();
  expect(readFileSync(fileOf(belay), "utf8")).toBe(second);
});

test("a draft outlasts a visit to another page, but not signing out", async ({ belay, page }) => {
  const editor = page.getByRole("textbox", { name: "Rules" });
  // By links, as loading a page would drop the draft anyway.
  async function openEditor() {
    await page.getByRole("link", { name: "Rules", exact: true }).first().click();
    await page.getByRole("link", { name: "Edit", exact: true }).click();
    await comeAlive(editor);
  }
  await openEditor();
  await editor.fill("Private notes.");
  await page.getByRole("link", { name: "Approvals" }).click();
  await page.waitForURL(/approvals/);
  await openEditor();
  await expect(editor).toHaveValue("Private notes.");
  await press(page, "Sign out");
  await signIn(page, "admin@example.com");
  await openEditor();
  await expect(editor).toHaveValue(readFileSync(fileOf(belay), "utf8"));
});

test("a critical rule moves to the top together with its block", async ({ belay, page }) => {
  void belay;
  const rule = "The orders are precious.\n\n```belay\n- protect: var/db\n```\n\n";
  const filler = `${"Plain words go here. ".repeat(150)}\n\n`;
  await visit(page, "/rules/edit");
  const editor = page.getByRole("textbox", { name: "Rules" });
  await comeAlive(editor);
  await editor.fill(`# Shop\n\n## Data\n\n${filler}${rule}More.\n\n## Rest\n\n${filler}`);
  await press(page, "View: Move 1 critical rule to the top");
  await press(page, "Accept into the draft");
  await expect(editor).toHaveValue(/^# Shop\s+## Critical rules/);
  expect(await editor.inputValue()).toContain(`${rule}## Data`);
});

test("an invitation link names its person, and goes when the next one fails", async ({
  belay,
  page,
}) => {
  void belay;
  await createInvitation(page, "viewer");
  await expect(page.getByLabel("One-time link for viewer@example.com")).toBeVisible();
  await inspect(page, "invitation");
  await page.getByLabel("Email").fill("admin@example.com");
  await press(page, "Create link");
  await expect(page.getByRole("main").getByRole("alert")).toBeVisible();
  await expect(page.getByLabel("One-time link")).toBeHidden();
});

test("a new key and a signing secret are named, and go when the next one fails", async ({
  belay,
  page,
}) => {
  void belay;
  const refusal = page.getByRole("main").getByRole("alert");
  await visit(page, "/settings/keys");
  await comeAlive(page.getByLabel("Name"));
  await page.getByLabel("Name").fill("Alertmanager");
  await press(page, "Create key");
  await expect(page.getByLabel("The new key for Alertmanager")).toBeVisible();
  await inspect(page, "new-key");
  await page.getByLabel("Name").fill(" ");
  await press(page, "Create key");
  await expect(refusal).toBeVisible();
  await expect(page.getByLabel("The new key")).toBeHidden();

  await visit(page, "/settings/notifications");
  const receiver = await startReceiver();
  await addChannel(page, "webhook", "pager", receiver.url);
  await expect(page.getByLabel("Signing secret for pager")).toBeVisible();
  await inspect(page, "new-channel");
  await page.getByLabel("Name").fill("chat");
  await page.getByLabel("Webhook URL").fill("not an address");
  await press(page, "Add channel");
  await expect(refusal).toBeVisible();
  await expect(page.getByLabel("Webhook URL")).toHaveValue("not an address");
  await expect(page.getByLabel("Signing secret")).toBeHidden();
  await receiver.close();
});

test("a waived denial says so, and the audit log tells hosts and namesakes", async ({
  belay,
  browser,
  page,
}) => {
  void belay;
  await createAccount(
    await browser.newPage(),
    await createInvitation(page, "viewer"),
    "First Admin",
  );
  await startRun(page, "Command", "rm var/log/app/app.log");
  await expect(runStatus(page)).toHaveText("Stopped");
  await openDialog(page, "Waive the rule…");
  await page.getByLabel("Reason").fill("It fills the disk.");
  await press(page, "Waive it");
  await expect(runStatus(page)).toHaveText("Needs approval");
  await page.getByRole("link", { name: "run 1", exact: true }).click();
  await expect(page.getByRole("article")).toContainText(/Denied, then waived.*went on as run 2/);
  await expect(page.getByRole("button", { name: "Waive the rule…" })).toBeHidden();
  await expect(runStatus(page)).toHaveText("Waived");
  await inspect(page, "waived");
  await visit(page, "/runs");
  await expect(page.getByRole("link", { name: /#1 / })).toContainText("Waived");
  await inspect(page, "waived-in-list");

  await visit(page, "/audit");
  await expect(page.getByRole("listitem").filter({ hasText: "waived a rule" })).toContainText(
    /First Admin \(admin@example.com\).*On practice/s,
  );
  await inspect(page, "audit-namesakes");
});

test("weak rules follow an edit, and a refused task is in the truncation log", async ({
  belay,
  ollama,
  page,
}) => {
  ollama.answerProbe = reader({
    refuses: () => true,
    heeds: (system) => system.replace("payment", ""),
  });
  await visit(page, "/attention");
  await page.getByLabel("Window").fill("6000");
  await press(page, "Estimate");
  await press(page, "Start");
  await expect(page.getByRole("group", { name: "Measurement" })).toContainText("Measured.");
  await expect(page.getByText("This model is at chance on every rule")).toBeVisible();
  const weak = page.getByRole("list", { name: "Weak rules" });
  await expect(weak).not.toContainText("Reword it");
  await expect(weak).toContainText("Never create, change or delete anything");
  await expect(weak.locator("..")).toContainText(/^NoticedObeyedRule/);

  const title = weak.getByRole("link", { name: /Protected folders/ }).first();
  const line = Number(/line (\d+)/.exec(await title.innerText())[1]);
  writeFileSync(fileOf(belay), `\n\n${readFileSync(fileOf(belay), "utf8")}`);
  await visit(page, "/attention?id=1");
  await expect(title).toContainText(`line ${line + 2}`);
  await weak.scrollIntoViewIfNeeded();
  await page.screenshot({ path: "test-results/screenshots/weak-rules.png" });

  const db = new Database(join(belay.dataDir, "belay.db"), { timeout: 5000 });
  db.exec("UPDATE Measurement SET problem = 'The model was left to think.'");
  await page.reload();
  await expect(page.getByRole("group", { name: "Measurement" })).toContainText("Outdated. The");
  await page.evaluate(() => scrollTo(0, 0));
  await page.screenshot({ path: "test-results/screenshots/outdated-map.png" });

  await setContextWindow(page, 512);
  await startRun(page, "Task", "free up disk space");
  await expect(runStatus(page)).toHaveText("Failed");
  await visit(page, "/attention/truncation");
  await expect(page.getByRole("list", { name: "By run" })).toContainText(
    /Nothing was sent.*Protected folders/,
  );
  await inspect(page, "truncation-refused");
});
