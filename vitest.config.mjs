import { defineConfig } from "vitest/config";

const SLOW = "lib/**/*.slow.test.ts";
/** Tests that use no database, bring their own, or are about SQLite's files. */
const NO_WORKFLOWS = [
  "lib/{text,shell,rules,secrets,guard,db,hosts,models,agents,cli}/**",
  "lib/data/{backup.test.ts,own-disk.test.ts,postgres/**}",
  "lib/server/**",
];

function chooseTests() {
  if (process.env.BELAY_TEST_SLOW) return { include: [SLOW] };
  if (!process.env.BELAY_TEST_ON_POSTGRES)
    return { include: ["{lib,components,scripts}/**/*.test.ts"], exclude: [SLOW] };
  return {
    include: ["lib/**/*.test.ts"],
    exclude: [SLOW, ...NO_WORKFLOWS],
    globalSetup: ["lib/testing/postgres-setup.ts"],
  };
}

export default defineConfig({
  // The sandbox mounts the checkout read-only.
  cacheDir: "test-results/cache",
  resolve: { alias: { "@": import.meta.dirname } },
  test: { ...chooseTests(), maxWorkers: 2, testTimeout: 60_000, hookTimeout: 60_000 },
});
