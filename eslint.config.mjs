import js from "@eslint/js";
import { createTypeScriptImportResolver } from "eslint-import-resolver-typescript";
import { importX } from "eslint-plugin-import-x";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import tseslint from "typescript-eslint";

const TESTS = ["**/*.test.ts", "lib/testing/**", "e2e/**"];

/** Lowest first. A folder may import from its own layer and those before it. */
const LAYERS = [
  ["lib/text"],
  ["lib/shell"],
  ["lib/rules", "lib/secrets"],
  ["lib/guard"],
  ["lib/db", "lib/hosts", "lib/models", "lib/agents"],
  [
    "lib/jobs",
    "lib/audit",
    "lib/auth",
    "lib/settings",
    "lib/notifications",
    "lib/runs",
    "lib/approvals",
    "lib/inventory",
    "lib/undo",
    "lib/rulebook",
    "lib/tiers",
    "lib/spend",
    "lib/attention",
    "lib/incidents",
    "lib/hooks",
    "lib/gateway",
    "lib/data",
  ],
  ["lib/api", "lib/server", "lib/cli", "app", "components"],
];
const CORE = LAYERS.slice(0, 4).flat();

const layerZones = LAYERS.slice(0, -1).map((target, index) => ({
  target,
  from: LAYERS.slice(index + 1).flat(),
  message: "Imports run one way: see docs/architecture.md.",
}));

export default defineConfig(
  { ignores: [".next", "dist", "lib/db/generated*", "test-results", "next-env.d.ts"] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    plugins: { "import-x": importX },
    settings: {
      "import-x/extensions": [".ts", ".tsx"],
      "import-x/parsers": { "@typescript-eslint/parser": [".ts", ".tsx"] },
      "import-x/resolver-next": [createTypeScriptImportResolver()],
    },
    rules: {
      "no-undef": "off",
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }],
      eqeqeq: "error",
      "import-x/no-cycle": ["error", { ignoreExternal: true }],
    },
  },
  {
    files: ["{app,components,lib,scripts,bench}/**/*.{ts,tsx}"],
    ignores: TESTS,
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-floating-promises": "error",
      "@typescript-eslint/switch-exhaustiveness-check": [
        "error",
        { considerDefaultExhaustiveForUnions: true },
      ],
      "import-x/no-restricted-paths": ["error", { zones: layerZones }],
    },
  },
  {
    files: CORE.map((folder) => `${folder}/**`),
    ignores: TESTS,
    rules: {
      "no-restricted-imports": [
        "error",
        { patterns: ["next", "react", "@prisma/*", "libsql", "ollama", "node:child_process"] },
      ],
    },
  },
  {
    files: ["{app,components}/**"],
    ignores: ["components/ui/link.tsx"],
    rules: {
      "no-restricted-imports": ["error", { name: "next/link", message: "Use components/ui/link." }],
    },
  },
  { files: ["**/*.cjs"], rules: { "@typescript-eslint/no-require-imports": "off" } },
  { files: ["{app,components}/**/*.tsx"], ...reactHooks.configs.flat.recommended },
  {
    files: TESTS,
    // Playwright reads the first parameter of a fixture, which must be a pattern.
    rules: { "@typescript-eslint/no-non-null-assertion": "off", "no-empty-pattern": "off" },
  },
);
