import { defineConfig } from "vitest/config";

export default defineConfig({
  // The sandbox mounts the checkout read-only.
  cacheDir: "test-results/cache",
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    include: ["{lib,components}/**/*.test.ts"],
    maxWorkers: 2,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
