// `npm run build` makes the database clients, the pages and the command. `--no-pages` is for `npm run dev`.
import { execFileSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { build } from "esbuild";
import { NARROW_ENTRIES } from "./narrow-entries";
import { POSTGRES_SCHEMA } from "./postgres-schema";
import { buildQuickCommands } from "./quick/build";

const env = {
  ...process.env,
  NODE_ENV: "production" as const,
  // `prisma generate` never runs the schema engine, yet downloads it unless this names a file.
  PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
  CHECKPOINT_DISABLE: "1",
  NEXT_TELEMETRY_DISABLED: "1",
};

function runNode(...args: string[]): void {
  // To standard error, as `npm pack` prints the tarball's name on standard output.
  execFileSync(process.execPath, args, { env, stdio: ["ignore", 2, 2] });
}

function buildPages(): void {
  runNode("node_modules/next/dist/bin/next", "build");
  // Turbopack reaches external packages through links here, which `npm pack` would drop.
  if (existsSync(".next/node_modules")) {
    throw new Error("A page imports the database driver. Reach it through the shared context.");
  }
}

/** Each subcommand is a chunk of its own, so that it loads only what it needs. */
async function buildCommand(): Promise<void> {
  await build({
    entryPoints: {
      main: "lib/edges/cli/main.ts",
      "hook-slow-parts": "lib/edges/cli/hook/slow-parts.ts",
      "check-thread": "lib/policy/assessment/check-thread.ts",
    },
    outdir: "dist",
    bundle: true,
    splitting: true,
    plugins: [NARROW_ENTRIES],
    format: "esm",
    platform: "node",
    target: "node20",
    external: [
      "next",
      "libsql",
      "@prisma/client",
      "@prisma/adapter-libsql",
      "@prisma/adapter-pg",
      "pg",
      "graphile-worker",
      "@kubernetes/client-node",
      "selfsigned",
    ],
    // Its default entry loads its parts in a way that no bundler can follow.
    alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
    // Bundled CommonJS packages call `require` for Node's own modules.
    banner: {
      js: 'import { createRequire as bundleRequire } from "node:module"; const require = bundleRequire(import.meta.url);',
    },
    logLevel: "warning",
  });
}

rmSync("dist", { recursive: true, force: true });
runNode("node_modules/prisma/build/index.js", "generate", "--no-hints");
runNode(
  "node_modules/prisma/build/index.js",
  "generate",
  "--no-hints",
  "--schema",
  POSTGRES_SCHEMA,
);
await buildCommand();
await buildQuickCommands();
if (!process.argv.includes("--no-pages")) buildPages();
