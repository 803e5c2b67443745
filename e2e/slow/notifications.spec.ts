import { startReceiver } from "@/lib/testing/receiver";
import { expect, test } from "../support/fixtures";
import { inspect } from "../support/inspect";
import { addChannel, openDialog, startRun, visit } from "../support/steps";

test("channels are added, tested and removed, and a request outlives a restart", async ({
  belay,
  page,
}) => {
  const slack = await startReceiver((it) => it.writeHead(404).end("no_service"));
  const pager = await startReceiver((it, count) => count > 1 && it.end());
  try {
    await visit(page, "/settings/notifications");
    await addChannel(page, "slack", "#ops", slack.url);
    await page.getByRole("button", { name: "Send a test" }).click();
    const deliveries = page.getByRole("list", { name: "Deliveries" }).getByRole("listitem");
    await expect(deliveries).toContainText([/404 \(no_service\).*Failed/]);
    await addChannel(page, "webhook", "Pager", pager.url);
    await expect(page.getByLabel("Signing secret")).toHaveValue(/^whsec_/);

    await startRun(page, "Command", "touch home/note");
    await expect.poll(() => pager.received.length).toBe(1);
    await belay.restart("SIGTERM");
    await page.goto(pager.payloads()[0].data.url);
    await expect(page.locator("#approval-1")).toContainText("touch home/note");

    await visit(page, "/settings/notifications");
    await expect(deliveries.filter({ hasText: "to Pager" })).toContainText("Sent");
    expect(await page.content()).not.toMatch(/hidden_path|whsec_/);
    await inspect(page, "notifications");
    await openDialog(page, "Remove…");
    await page.getByRole("button", { name: "Remove channel" }).click();
    await expect(deliveries).toHaveCount(1);
  } finally {
    await Promise.all([slack.close(), pager.close()]);
  }
});
