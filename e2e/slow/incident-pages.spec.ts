import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { alertOf, webhookOf } from "@/lib/testing/alerts";
import { askingService } from "@/lib/testing/asking-service";
import { signedAs } from "../support/agents";
import { expect, test } from "../support/fixtures";
import { inspect } from "../support/inspect";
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

function alertSender(belay, request) {
  const headers = { authorization: `Bearer ${signedAs(belay, "agent").BELAY_KEY}` };
  return (alert) =>
    request.post(`${belay.server.url}/api/v1/alerts/alertmanager`, {
      headers,
      data: { ...webhookOf([alert]), truncatedAlerts: 3 },
    });
}

test("a command from before an incident is on its chart, and in its postmortem with a note's lines", async ({
  belay,
  page,
  request,
}) => {
  await startRun(page, "Command", "touch tmp/early");
  await expect(runStatus(page)).toHaveText("Needs approval");
  await alertSender(belay, request)(alertOf("practice"));
  await approve(page);
  await expect(runStatus(page)).toHaveText("Finished");

  await visit(page, "/incidents/1");
  await expect(page.getByRole("list", { name: "Timeline" })).toContainText("touch tmp/early");
  // The chart waits for the host's first sample.
  test.slow();
  const marks = page.getByRole("list", { name: "Commands on the chart" });
  await expect(marks).toContainText("touch tmp/early", { timeout: 120_000 });
  await comeAlive(page.getByLabel("Note"));
  await page.getByLabel("Note").fill("First this.\nThen that.");
  await press(page, "Add note");
  await expect(page.getByRole("list", { name: "Timeline" })).toContainText("Then that.");
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Postmortem" }).click();
  const postmortem = readFileSync(await (await download).path(), "utf8");
  expect(postmortem).toContain("touch tmp/early");
  expect(postmortem).toMatch(/First this\.\r?\n *Then that\./);
});

test("an incident's buttons and forms do only what was meant", async ({ belay, page, request }) => {
  const send = alertSender(belay, request);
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

/** Adds a host on this machine whose `db` folder is protected. */
async function addHost(page, folder: string, name: string) {
  const [cwd, rulesFile] = [join(folder, name), join(folder, `${name}.md`)];
  mkdirSync(join(cwd, "db"), { recursive: true });
  writeFileSync(rulesFile, `\`\`\`belay\n- protect: ${name}/db\n\`\`\`\n`);
  await visit(page, "/settings/hosts/new");
  const form = page.getByRole("group", { name: "Add this machine" });
  await comeAlive(form.getByLabel("Name"));
  for (const [field, value] of Object.entries({ name, cwd, rulesFile }))
    await form.locator(`[name=${field}]`).fill(value);
  await form.getByRole("button", { name: "Add host" }).click();
  await page.waitForURL(/hosts\/\d+$/);
  return { cwd, rulesFile };
}

const acknowledgeButtons = (page) => page.getByRole("button", { name: "Acknowledge", exact: true });

test("a double click acknowledges one emergency", async ({ belay, folder, page }) => {
  void belay;
  // Two of one height, so that the second one's button could land just where the first one's was.
  const hosts = [await addHost(page, folder, "web-1"), await addHost(page, folder, "web-2")];
  // Only rules that have been in force can be fallen back to.
  for (const name of ["web-1", "web-2"]) {
    await startRun(page, "Command", "ls", `${name} (supervised)`);
    await expect(runStatus(page)).toHaveText("Finished");
  }
  for (const { rulesFile } of hosts) writeFileSync(rulesFile, "```belay\n- protekt: a\n```\n");
  const buttons = acknowledgeButtons(page);
  // A visit is what finds the broken files, so the first may not list both.
  await expect(async () => {
    await visit(page, "/overview");
    if ((await buttons.count()) < 2) throw new Error("Not both emergencies are listed.");
  }).toPass({ timeout: 25_000 });
  await buttons.first().scrollIntoViewIfNeeded();
  await tapTwice(buttons.first(), () => expect(buttons).toHaveCount(1));
  await expect(buttons).toHaveCount(1);
  await inspect(page, "emergencies");
  await page.reload();
  await expect(buttons).toHaveCount(1);
});

test("a broken rule's banner goes once acknowledged, and is back for the next", async ({
  belay,
  folder,
  page,
}) => {
  void belay;
  const { cwd } = await addHost(page, folder, "web-1");
  async function breakRule() {
    writeFileSync(join(cwd, "db/orders"), "precious");
    const command = await askingService(() => rmSync(join(cwd, "db/orders")));
    await startRun(page, "Command", command, "web-1 (supervised)");
    await approve(page, "web-1");
    await expect(runStatus(page)).toHaveText("Failed");
  }
  const banner = page.getByText("A command broke a rule on web-1");

  await breakRule();
  await inspect(page, "breach-banner");
  // "Start again" moves to where the banner's button was.
  await tapTwice(acknowledgeButtons(page), () => banner.waitFor({ state: "hidden" }));
  await expect(page).toHaveURL(/runs\/1$/);

  await breakRule();
  await expect(banner).toBeVisible();
});
