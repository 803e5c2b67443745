import { readFileSync } from "node:fs";
import { finishes, plans } from "@/lib/testing/answers";
import { startScriptedHosted } from "@/lib/testing/scripted-hosted";
import { ableVerifier, reviewed, verdict } from "@/lib/testing/tiers";
import { expect, test } from "../support/fixtures";
import { inspect } from "../support/inspect";
import { approve, comeAlive, openDialog, runStatus, startRun, visit } from "../support/steps";

test("a priced review shows on the page, in the export and against its cap", async ({
  belay,
  ollama,
  page,
}) => {
  void belay;
  const press = (name) => page.getByRole("button", { name }).click();
  await page.setViewportSize({ width: 375, height: 740 });
  await comeAlive(page.getByRole("button", { name: "More" }));
  await press("More");
  await page.screenshot({ path: "test-results/screenshots/more-phone.png" });
  await page.getByRole("menuitem", { name: "Spend" }).click();
  await expect(page.getByRole("group", { name: "Review" })).toContainText("Cap $15.00");

  await visit(page, "/settings/budget");
  await openDialog(page, "Add a price");
  await page.getByLabel("Provider").selectOption("openai");
  await page.getByLabel("Model", { exact: true }).fill("=dear");
  await page.getByLabel("Million tokens in").fill("0.01");
  await page.getByLabel("Million tokens out").fill("0");
  await page.getByLabel("Each call").fill("$12.50");
  await press("Save price");
  await expect(page.getByRole("dialog")).toBeHidden();
  await inspect(page, "budget");

  const hosted = await startScriptedHosted();
  try {
    // With no count of tokens, the charge is assumed.
    hosted.otherwise = () => ({
      ...reviewed("agrees", "It is routine."),
      usage: { input: 0, output: 0 },
    });
    ollama.answerTier = ableVerifier(() => verdict(0.45));
    await visit(page, "/settings/models");
    const review = page.locator("form", { hasText: "Save review" });
    await comeAlive(review.getByLabel("Provider"));
    await review.getByLabel("Provider").selectOption("openai");
    await review.getByLabel(/^Address/).fill(`${hosted.url}/v1`);
    await review.getByLabel(/^Model/).fill("=dear");
    await press("Save review");
    await expect(review).toContainText("did not tell Belay the model's window");
    await inspect(page, "hosted-window");
    await review.getByLabel(/^Window/).fill("128000");
    await press("Save review");
    await expect(page.getByText("Saved.")).toBeVisible();

    ollama.script(plans("touch tmp/note"), finishes());
    await startRun(page, "Task", "leave a note");
    await expect(page.getByText("Review has no objection.")).toBeVisible();
    await approve(page);
    await expect(runStatus(page)).toHaveText("Finished");
  } finally {
    await hosted.close();
  }

  await visit(page, "/spend");
  await expect(page.getByText("83% of the review cap is used")).toBeVisible();
  await expect(page.getByRole("table", { name: "Costliest runs" })).toContainText(
    /leave a note.*\$12\.50/,
  );
  await inspect(page, "spend");
  await openDialog(page, "Correct…");
  await page.getByLabel("Cost in dollars").fill("12.5");
  await page.getByLabel("Reason").fill("From the usage page");
  await press("Save cost");
  await expect(page.getByText("is assumed")).toBeHidden();

  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Export CSV" }).click();
  expect(readFileSync(await (await download).path(), "utf8")).toMatch(/'=dear.*12\.5/);

  const emergency = page.getByRole("link", { name: "Go to the overview" });
  await visit(page, "/settings/budget");
  await expect(emergency).toBeVisible();
  await comeAlive(page.getByLabel("Review cap"));
  await page.getByLabel("Review cap").fill("20");
  await press("Save budget");
  await expect(emergency).toBeHidden();
});
