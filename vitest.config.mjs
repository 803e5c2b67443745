import { defineConfig } from "vitest/config";

const SLOW = "lib/**/*.slow.test.ts";

export default defineConfig({
  // The sandbox mounts the checkout read-only.
  cacheDir: "test-results/cache",
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    ...(process.env.BELAY_TEST_SLOW
      ? { include: [SLOW] }
      : { include: ["{lib,components}/**/*.test.ts"], exclude: [SLOW] }),
    globalSetup: process.env.BELAY_TEST_ON_POSTGRES ? ["lib/testing/postgres-setup.ts"] : [],
    maxWorkers: 2,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
