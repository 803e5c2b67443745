import { finishes, plans } from "@/lib/testing/answers";
import { expect, test } from "./support/fixtures";
import { comeAlive, holdBack, runStatus, startRun, visit } from "./support/steps";

test.beforeEach(({ belay }) => expect(belay.server.url).toMatch(/^http:\/\/127\.0\.0\.1:/));

test("output streams in while a command runs, and cancel ends it", async ({ page }) => {
  await startRun(page, "Command", "echo first; sleep 2; echo second; sleep 600");
  await expect(page.getByRole("group", { name: "Output" })).toHaveText("first second");
  await expect(runStatus(page)).toHaveText("Running");
  await page.getByRole("button", { name: "Cancel run" }).click();
  await expect(runStatus(page)).toHaveText("Cancelled");
});

test("markup from a person, the model or a command stays text", async ({ ollama, page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  ollama.script(plans(`echo '${markup}'`), finishes(markup));
  await startRun(page, "Task", markup);
  await expect(runStatus(page)).toHaveText("Finished");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(markup);
  await expect(page.getByRole("group", { name: "Output" })).toHaveText(markup);
  await expect(page.locator("img")).toHaveCount(0);

  await startRun(page, "Command", "echo a\u202Eb");
  await expect(page.getByRole("article")).toContainText("echo aU+202Eb");
});

test("runs are searched and filtered through the URL @slow", async ({ page }) => {
  await startRun(page, "Command", "ls var");
  await expect(runStatus(page)).toHaveText("Finished");
  await startRun(page, "Command", "ls nowhere");
  await expect(runStatus(page)).toHaveText("Failed");

  await visit(page, "/runs");
  const rows = page.getByRole("list", { name: "Runs" }).getByRole("listitem");
  await expect(rows).toHaveCount(2);
  await page.getByRole("searchbox").fill("NOWHERE");
  await page.keyboard.press("Enter");
  await expect(rows).toHaveText([/ls nowhere/]);
  const letLoad = await holdBack(page, /status=finished/);
  await comeAlive(page.getByLabel("Status"));
  await page.getByLabel("Status").selectOption("finished");
  await expect(page.getByRole("progressbar", { name: "Loading the page" })).toBeAttached();
  letLoad();
  await expect(page.getByText("No run matches")).toBeVisible();
  expect(page.url()).toContain("q=NOWHERE&status=finished");
});

test.describe("with Ollama down", () => {
  test.use({
    modelEnv: async ({ ollama }, use) => {
      await ollama.close();
      await use({ OLLAMA_HOST: ollama.url });
    },
  });

  test("the page says what is missing, and one click still stops the accident", async ({
    page,
  }) => {
    await expect(page.getByText("Typed commands work meanwhile.")).toContainText("OLLAMA_HOST");
    await page.getByRole("button", { name: "Put it to the guard" }).click();
    await expect(page.getByRole("article")).toContainText("Denied");
    await expect(page.getByRole("article")).toContainText("- protect: var/db");

    await startRun(page, "Task", "free up disk space");
    await expect(runStatus(page)).toHaveText("Failed");
    await expect(page.getByText(/OLLAMA_HOST.*No command ran/).first()).toBeVisible();
  });
});
