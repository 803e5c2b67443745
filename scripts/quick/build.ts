import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { build, type Plugin } from "esbuild";
import { NARROW_ENTRIES } from "../narrow-entries";
import { LAZY_TOOLS } from "./lazy-tools";

/**
 * Only checked, never run. It takes the guard through the code that most commands need, and no
 * further: every call pays for loading all that is in the cache.
 */
const WARM_UP = `cat README.md | grep -c "$HOME" && sudo systemctl stop app; git log`;

const ONLY_CHECK: Plugin = {
  name: "leave out the other subcommands, and rehearsals",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\// }, ({ importer, path, kind }) =>
      importer.includes("lib/edges/cli/") && kind === "dynamic-import" && path !== "./check"
        ? { external: true }
        : undefined,
    );
  },
};

/** By the name of the file that each is built into. */
const LARGE_LIBRARIES = {
  secretlint: "@secretlint/secretlint-rule-preset-recommend",
  yaml: "yaml",
};

/** For a library that few calls need. bin/belay.mjs loads its file on first use. */
function apart(file: keyof typeof LARGE_LIBRARIES): Plugin {
  const filter = new RegExp(`^${LARGE_LIBRARIES[file]}$`);
  return {
    name: `load ${file} from a file of its own`,
    setup: (bundler) =>
      bundler.onResolve({ filter }, () => ({ path: `${file}.cjs`, external: true })),
  };
}

const SLOW_PARTS_APART: Plugin = {
  name: "load the hook's slow parts from the main build",
  setup(bundler) {
    bundler.onResolve({ filter: /\/load-slow-parts$/ }, () => ({
      path: resolve("scripts/quick/load-slow-parts.cjs"),
    }));
  },
};

/** `belay check` and `belay hook`, each as one script with V8's cache of it, for bin/belay.mjs. */
export async function buildQuickCommands(): Promise<void> {
  await build({
    entryPoints: LARGE_LIBRARIES,
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
    bundle: true,
    platform: "node",
    minify: true,
    logLevel: "warning",
  });
  const rules = ["--rules", "examples/practice/AGENTS.md"];
  await bundle("check", "lib/edges/cli/main.ts", [ONLY_CHECK]);
  warmUp(["check", "--jsonl", ...rules], { command: WARM_UP });

  await bundle("hook", "lib/edges/cli/hook/quick.ts", [SLOW_PARTS_APART, apart("yaml")]);
  const call = { session_id: "build", tool_name: "Bash", tool_input: { command: WARM_UP } };
  // The second finds the rules compiled, as most calls do.
  warmUp(["hook", "codex", ...rules], call, 2);
}

async function bundle(name: string, entry: string, plugins: Plugin[]): Promise<void> {
  const { outputFiles } = await build({
    entryPoints: [entry],
    write: false,
    bundle: true,
    format: "cjs",
    platform: "node",
    target: "node20",
    plugins: [...plugins, apart("secretlint"), LAZY_TOOLS, NARROW_ENTRIES],
    alias: { entities: "./scripts/quick/lazy-entities.cjs" },
    define: { "import.meta.filename": "__filename" },
    // A script that is run from V8's cache cannot use `import()`.
    supported: { "dynamic-import": false },
    minify: true,
    legalComments: "eof",
    logLevel: "warning",
  });
  const code = toAscii(outputFiles[0]?.text ?? "");
  writeFileSync(`dist/quick-${name}.js`, `(function (require, __filename) {${code}\n})`);
}

function warmUp(args: string[], input: object, times: number = 1): void {
  const BELAY_DATA = mkdtempSync(join(tmpdir(), "belay-build-"));
  const options = {
    input: JSON.stringify(input),
    env: { ...process.env, BELAY_DATA, BELAY_URL: "" },
  };
  for (let time = 0; time < times; time++)
    execFileSync(process.execPath, ["scripts/quick/write-cache.mjs", ...args], options);
  rmSync(BELAY_DATA, { recursive: true });
}

/** esbuild leaves regular expressions as they are, and text that needs no decoding loads faster. */
function toAscii(code: string): string {
  return code.replace(/[^\0-~]/g, (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
