import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { alertOf, webhookOf } from "@/lib/testing/alerts";
import { expect, test } from "../support/fixtures";
import { inspect } from "../support/inspect";
import { runBelay } from "../support/server";
import {
  approve,
  comeAlive,
  openDialog,
  press,
  runStatus,
  startRun,
  visit,
} from "../support/steps";

/** Taps one spot twice, the second time once the page has answered the first. */
async function tapTwice(button, hasAnswered: () => Promise<void>) {
  await comeAlive(button);
  const { x, y, width, height } = await button.boundingBox();
  const tap = () => button.page().mouse.click(x + width / 2, y + height / 2);
  await tap();
  await hasAnswered();
  await tap();
  // Time for the second tap to do harm.
  await button.page().waitForTimeout(1500);
}

test("an incident's buttons and forms do only what was meant", async ({ belay, page, request }) => {
  const key = runBelay(["token", "create", "--data", belay.dataDir, "--role", "agent"]).stdout;
  const send = (alert) =>
    request.post(`${belay.server.url}/api/v1/alerts/alertmanager`, {
      headers: { authorization: `Bearer ${key.trim()}` },
      data: { ...webhookOf([alert]), truncatedAlerts: 3 },
    });
  await send(alertOf("a"));
  await page.setViewportSize({ width: 375, height: 740 });
  await visit(page, "/incidents/1");
  const status = page.getByRole("status", { name: "Incident status" });
  const timeline = page.getByRole("list", { name: "Timeline" });
  const isAcknowledged = () => expect(status).toHaveText("Acknowledged");
  await tapTwice(page.getByRole("button", { name: "Acknowledge" }), isAcknowledged);
  await isAcknowledged();
  await expect(page.getByRole("dialog")).toBeHidden();

  await openDialog(page, "Resolve…");
  await expect(page.getByRole("dialog")).toContainText("1 alert is still firing");
  await press(page, "Resolve incident");
  await expect(status).toHaveText("Resolved");
  await openDialog(page, "Reopen…");
  await press(page, "Reopen incident");
  await isAcknowledged();

  await openDialog(page, "Edit…");
  await send(alertOf("b", { labels: { severity: "critical" } }));
  await expect(page.getByText("set the severity to critical")).toBeAttached();
  await page.getByLabel("Owner").selectOption("");
  await press(page, "Save");
  await expect(timeline).toContainText("set the owner to none on incident 1");
  await expect(timeline).not.toContainText("severity to warning");

  await page.getByLabel("Note").focus();
  await page.keyboard.insertText("x".repeat(4001));
  await press(page, "Add note");
  await expect(page.getByText("over the limit of 4,000 characters")).toBeVisible();
  await expect(page.getByLabel("Note")).toHaveValue("x".repeat(4001));
  await inspect(page, "incident-reopened");
});

test("a double click acknowledges one emergency, and a broken rule's banner goes once acknowledged", async ({
  belay,
  folder,
  page,
}) => {
  const [cwd, rulesFile] = [join(folder, "web"), join(folder, "AGENTS.md")];
  mkdirSync(join(cwd, "db"), { recursive: true });
  writeFileSync(rulesFile, "```belay\n- protect: web/db\n```\n");
  await page.goto(`${belay.server.url}/settings/hosts`);
  const form = page.getByRole("group", { name: "Add this machine" });
  await comeAlive(form.getByLabel("Name"));
  for (const [name, value] of Object.entries({ name: "web-1", cwd, rulesFile }))
    await form.locator(`[name=${name}]`).fill(value);
  await form.getByRole("button", { name: "Add host" }).click();
  await expect(form.getByText("Added.")).toBeVisible();

  async function breakRule() {
    writeFileSync(join(cwd, "db/orders"), "precious");
    await startRun(page, "Command", `node -e 'fs.rmSync("d" + "b/orders")'`, "web-1 (supervised)");
    await approve(page, "web-1");
    await expect(runStatus(page)).toHaveText("Failed");
  }
  const buttons = page.getByRole("button", { name: "Acknowledge", exact: true });
  const banner = page.getByText("A command broke a rule on web-1");

  await breakRule();
  await inspect(page, "breach-banner");
  // "Start again" moves to where the banner's button was.
  await tapTwice(buttons, () => banner.waitFor({ state: "hidden" }));
  await expect(page).toHaveURL(/runs\/1$/);

  await breakRule();
  await expect(banner).toBeVisible();
  writeFileSync(rulesFile, "```belay\n- protekt: a\n```\n");
  await visit(page, "/overview");
  await expect(buttons).toHaveCount(2);
  await tapTwice(buttons.first(), () => expect(buttons).toHaveCount(1));
  await expect(buttons).toHaveCount(1);
  await inspect(page, "emergencies");
  await page.reload();
  await expect(buttons).toHaveCount(1);
});
