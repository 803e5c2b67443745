import js from "@eslint/js";
import { createTypeScriptImportResolver } from "eslint-import-resolver-typescript";
import { importX } from "eslint-plugin-import-x";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import tseslint from "typescript-eslint";

const TESTS = ["**/*.test.ts", "lib/testing/**", "e2e/**"];

/** The modules above lib/base, lowest first. Each may import only those before it, so none is in a cycle. */
const LAYERS = {
  engine: ["shell", "secrets", "rules", "guard"],
  platform: [
    "db",
    "machines",
    "models",
    "context.ts",
    "secret-file.ts",
    "storage",
    "postgres",
    "jobs",
  ],
  team: ["auth", "settings", "notifications", "spend", "audit"],
  policy: ["rulebook", "hosts", "previews", "assessment"],
  agents: ["planner", "advisers", "tiers", "analyst", "drafter"],
  operations: [
    "undo",
    "runs",
    "approvals",
    "transcript",
    "decision",
    "incidents",
    "worker",
    "hooks",
    "cluster",
    "access",
    "config",
    "upkeep",
  ],
  insight: ["views", "changes", "attention", "gateway"],
  edges: ["api", "server", "operator", "cli"],
};
const MODULES = [
  "lib/base",
  ...Object.entries(LAYERS).flatMap(([layer, names]) =>
    names.map((name) => `lib/${layer}/${name}`),
  ),
];
const PAGES = ["app", "components"];

const boundaries = MODULES.flatMap((module, index) => [
  {
    target: module,
    from: [...MODULES.slice(index + 1), ...PAGES],
    message: "Imports run one way, down the list in eslint.config.mjs.",
  },
  {
    target: [...MODULES.slice(index + 1), ...PAGES, "scripts", "bench"],
    from: module,
    except: [module.endsWith(".ts") ? "." : "index.ts"],
    message: `Import it from @/${module}, and export it in that module's index.ts.`,
  },
]);

export default defineConfig(
  { ignores: [".next", "dist", "lib/**/generated*", "test-results", "next-env.d.ts"] },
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
      "import-x/no-restricted-paths": ["error", { zones: boundaries }],
    },
  },
  {
    files: ["lib/**/*.ts"],
    ignores: [...TESTS, ...MODULES.flatMap((module) => [module, `${module}/**`])],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: "Program",
          message: "Add this file's module to the list in eslint.config.mjs.",
        },
      ],
    },
  },
  {
    files: ["lib/{base,engine}/**"],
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
      "no-restricted-imports": [
        "error",
        {
          paths: [{ name: "next/link", message: "Use the Link of components/ui." }],
          patterns: [{ group: ["@/components/ui/*"], message: "Import it from @/components/ui." }],
        },
      ],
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
