import { defineConfig } from "playwright/test";

export default defineConfig({
  testDir: "e2e",
  outputDir: "test-results/browser",
  projects: [
    { name: "quick", testIgnore: "e2e/slow/**" },
    { name: "slow", testMatch: "e2e/slow/*.spec.ts", workers: 1 },
  ],
  workers: 2,
  reporter: "list",
  timeout: 90_000,
  expect: { timeout: 25_000 },
  use: {
    screenshot: "only-on-failure",
    actionTimeout: 25_000,
    launchOptions: { executablePath: process.env.BELAY_TEST_BROWSER },
  },
});
