import { startScriptedOllama } from "@/lib/testing/scripted-ollama";
import { expect, test } from "./support/fixtures";
import { startServer } from "./support/server";

test.use({
  ollama: async ({}, use) => {
    const ollama = await startScriptedOllama({ model: "qwen3:8b", pull: [{ status: "success" }] });
    await use(ollama);
    await ollama.close();
  },
});

test("a missing model is offered with its size, and one click installs it", async ({
  belay,
  page,
}) => {
  await expect(page.getByText(/qwen3:8b.*5\.2 GB/)).toBeVisible();
  expect(belay.server.output()).toContain("--yes");
  await page.screenshot({ path: "test-results/screenshots/offer.png" });
  await page.getByRole("button", { name: "Install" }).click();
  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByRole("link", { name: "Models" }).click();
  await expect(page.getByText("Planning with qwen3:8b")).toBeVisible();
});

test("--yes installs it without asking", async ({ folder, modelEnv }) => {
  const server = await startServer(["--port", "0", "--data", folder, "--yes"], modelEnv);
  await expect.poll(server.output).toContain("Planning with qwen3:8b");
  await server.stop();
});
