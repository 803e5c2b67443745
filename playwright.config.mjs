import { defineConfig } from "playwright/test";

export default defineConfig({
  testDir: "e2e",
  outputDir: "test-results/browser",
  projects: [
    { name: "quick", testIgnore: "e2e/slow/**", grepInvert: /@model|@slow/ },
    // Further cases of the same workflows, for which `npm test` has no time.
    { name: "further", testIgnore: "e2e/slow/**", grep: /@slow/ },
    // A model takes every core, so these run with nothing beside them.
    {
      name: "model",
      testIgnore: "e2e/slow/**",
      grep: /@model/,
      workers: 1,
      outputDir: "test-results/model",
    },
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
