import { readFileSync, readdirSync } from "node:fs";
import { defineConfig } from "vitest/config";

const SLOW = "lib/**/*.slow.test.ts";
/** Tests that use no database, bring their own, or are about SQLite's files. */
const NO_WORKFLOWS = [
  "lib/{base,engine}/**",
  "lib/platform/{db,machines,models,postgres,storage/sqlite}/**",
  "lib/platform/storage/{backup,released}.test.ts",
  "lib/agents/{planner,advisers,analyst}/**",
  "lib/operations/upkeep/own-disk.test.ts",
  "lib/edges/{cli,server}/**",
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

const { include, exclude = [], globalSetup } = chooseTests();
const mocking = readdirSync("lib", { recursive: true })
  .map((name) => `lib/${name}`)
  .filter((file) => file.endsWith(".test.ts") && readFileSync(file, "utf8").includes("vi.mock("));

export default defineConfig({
  // The sandbox mounts the checkout read-only.
  cacheDir: "test-results/cache",
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    globalSetup: ["lib/testing/run-folder-setup.ts"],
    maxWorkers: 2,
    restoreMocks: true,
    unstubEnvs: true,
    unstubGlobals: true,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Loading the source anew for each file takes a third of the time. Only a mock needs that.
    projects: [
      {
        extends: true,
        test: {
          name: "shared",
          isolate: false,
          include,
          exclude: [...exclude, ...mocking],
          globalSetup,
        },
      },
      {
        extends: true,
        test: { name: "mocking", include: process.env.BELAY_TEST_SLOW ? [] : mocking, exclude },
      },
    ],
  },
});
