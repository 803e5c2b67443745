import { finishes, plans } from "@/lib/testing/answers";
import { startScriptedHosted } from "@/lib/testing/scripted-hosted";
import { expect, test } from "../support/fixtures";
import { inspect } from "../support/inspect";
import { runBelay } from "../support/server";
import { comeAlive, runStatus, startRun, visit } from "../support/steps";

const KEY = "sk-typed-key-123";

test("Claude plans, and Ollama is not missed", async ({ belay, ollama, modelEnv, page }) => {
  const hosted = await startScriptedHosted();
  const answers = [plans("ls var"), finishes()];
  hosted.otherwise = ({ body }) => {
    const isTask = JSON.stringify(body.messages).includes("List the folders");
    return { json: isTask ? { answer: answers.shift().json } : { verdict: "ready" } };
  };
  await ollama.close();
  await visit(page, "/settings/models");

  async function choose(name, fields) {
    const form = page.locator("form", { hasText: `Save ${name}` });
    await comeAlive(form.getByLabel("Provider"));
    await form.getByLabel("Provider").selectOption(fields.provider);
    await form.getByLabel(/^Model/).fill(fields.model);
    await form.getByLabel(/^Address/).fill(hosted.url);
    await form.getByLabel("API key").fill(KEY);
    await form.getByLabel(/^Window/).fill(fields.window ?? "");
    await form.getByRole("button").click();
    await expect(form).toContainText("Saved.");
  }
  await choose("planner", { provider: "anthropic", model: "claude-sonnet-5-6" });
  await choose("review", { provider: "openai", model: "qwen3-32b", window: "128000" });
  await page.getByRole("button", { name: "Test Plan" }).click();
  await expect(page.getByText("claude-sonnet-5-6 answered in")).toBeVisible();
  await expect(page.getByText("failed the planner's test")).toBeVisible();
  await expect(page.getByText("Anthropic gives no log-probabilities")).toBeVisible();
  await expect(page.getByText("qwen3-32b has no price")).toBeVisible();
  await inspect(page, "hosted-models");
  expect(await page.content()).not.toContain(KEY);

  await belay.restart("SIGTERM");
  await visit(page, "/new");
  await expect(page.locator("main")).not.toContainText("Ollama");
  await startRun(page, "Task", "List the folders");
  await expect(runStatus(page)).toContainText("Finished");
  expect(belay.server.output()).toContain("Planning with claude-sonnet-5-6");
  await hosted.close();

  const { status, stdout } = runBelay(["doctor", "--data", belay.dataDir], modelEnv);
  expect(stdout).toMatch(/^note Ollama: None is in use/m);
  expect(stdout).toMatch(/^ok +Plan: Set to claude-sonnet-5-6, at http.*Anthropic/m);
  expect(stdout).toMatch(/^note Review: Set to qwen3-32b.*\n.*no price/m);
  expect(status, stdout).toBe(0);
});
