import { join } from "node:path";
import { expect, test } from "../support/fixtures";
import { inspect } from "../support/inspect";
import { runBelay } from "../support/server";
import { inviteAs, reject, runStatus, startRun, visit } from "../support/steps";

test("an admin reads, filters and exports the log, and it verifies while Belay runs", async ({
  belay,
  folder,
  page,
}) => {
  const viewer = await inviteAs(page, "viewer");
  await startRun(page, "Command", "touch notes.txt");
  await expect(runStatus(page)).toHaveText("Needs approval");
  await reject(page, "Not <b>today</b>");
  await expect(runStatus(page)).toHaveText("Stopped");

  await visit(page, "/settings");
  await page.getByRole("link", { name: "Audit log" }).click();
  const events = page.getByRole("list", { name: "Events" }).getByRole("listitem");
  await expect(events.first()).toContainText("ended a run");
  await expect(events.last()).toContainText("Event 1");
  await inspect(page, "audit");

  await page.getByLabel("Kind").selectOption("approvals");
  await page.getByLabel("Who").selectOption({ label: "First Admin" });
  await page.getByRole("button", { name: "Filter" }).click();
  await expect(events).toHaveText([/First Admin rejected a command.*notes.txt.*Not <b>today<\/b>/]);
  await expect(page).toHaveURL(/kind=approvals&person=\w+/);
  await expect(events.getByRole("link")).toHaveAttribute("href", "/runs/1");

  await visit(page, "/audit?to=2020-01-01&kind=nonsense");
  await expect(page.getByText("No event matches")).toBeVisible();
  await page.getByRole("link", { name: "Clear the filters" }).click();
  await expect(page.getByLabel("To", { exact: true })).toHaveValue("");

  const head = (await page.getByText(/^\d+:[0-9a-f]{64}$/).textContent())!;
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Export all" }).click();
  const file = join(folder, "export.jsonl");
  await (await download).saveAs(file);
  for (const source of [`--file=${file}`, `--data=${belay.dataDir}`]) {
    const { status, stdout } = runBelay(["audit", "verify", source, "--head", head]);
    expect([status, stdout]).toEqual([0, expect.stringContaining(`Head: ${head}`)]);
  }
  expect(runBelay(["audit", "verify", "--file", file, "--head", `9${head}`]).status).toBe(1);
  expect(runBelay(["audit", "verify", "--data", folder]).status).toBe(2);

  await visit(viewer, "/audit");
  await expect(
    viewer.getByText("Only an auditor or an admin can read the audit log"),
  ).toBeVisible();
  const refusal = await viewer.request.get(`${belay.server.url}/api/internal/audit`);
  expect(refusal.status()).toBe(403);
});
