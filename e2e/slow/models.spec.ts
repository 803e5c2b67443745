import { startScriptedHosted } from "@/lib/testing/scripted-hosted";
import { startScriptedOllama } from "@/lib/testing/scripted-ollama";
import { ableVerifier, verdict } from "@/lib/testing/tiers";
import { expect, test } from "../support/fixtures";
import { inspect } from "../support/inspect";
import { holdBack, visit } from "../support/steps";

const KEY = "sk-typed-key-123";

test.use({
  ollama: async ({}, use) => {
    const ollama = await startScriptedOllama({ others: ["second:7b"] });
    await use(ollama);
    await ollama.close();
  },
});

test("an admin chooses and tests each tier, and it lasts", async ({ belay, ollama, page }) => {
  const press = (name) => page.getByRole("button", { name }).click();
  const shows = (text) => expect(page.getByText(text)).toBeVisible();
  const form = (name) => page.locator("form", { hasText: `Save ${name}` });
  ollama.answerTier = ableVerifier(() => verdict(0.01));
  await visit(page, "/settings/models");

  await form("planner")
    .getByLabel(/^Model/)
    .selectOption("second:7b");
  const release = await holdBack(page, /settings\/models/);
  await press("Save planner");
  await press("Test Plan");
  release();
  await shows("Planning with second:7b");
  await shows("second:7b answered in");

  await shows("The verifier has not been tested yet");
  await press("Test Verify");
  await shows("second:7b passed its test, with 16 of 16 right");

  const hosted = await startScriptedHosted();
  try {
    await form("review")
      .getByLabel(/^Provider/)
      .selectOption("Anthropic");
    await page.getByLabel(/^Address/).fill(`${hosted.url}/v1/`);
    await page.getByLabel("API key").fill(` ${KEY} `);
    await press("Save review");
    hosted.script({ status: 401, error: "invalid x-api-key" }, { json: { verdict: "ready" } });
    await press("Test Review");
    await shows("Check the API key");
    await press("Test Review");
    await shows("claude-sonnet-5-6 answered in");
    expect(hosted.requests[1].headers.authorization).toBe(`Bearer ${KEY}`);
  } finally {
    await hosted.close();
  }
  await expect(page.getByLabel("API key")).toHaveValue("");

  await page.getByLabel("For minutes").fill("61");
  await press("Save triggers");
  await shows("from 1 to 60");
  await page.getByLabel("For minutes").fill("10");
  await press("Save triggers");
  await expect(page.locator("form", { hasText: "Save triggers" })).toContainText("Saved.");
  await inspect(page, "models");

  await belay.restart("SIGTERM");
  await visit(page, "/settings/models");
  await shows("Planning with second:7b");
  await expect(page.getByLabel("For minutes")).toHaveValue("10");
  expect(await page.content()).not.toContain(KEY);
});
