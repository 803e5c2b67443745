import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { build, type Plugin } from "esbuild";
import { NARROW_ENTRIES } from "../narrow-entries";

/** Only checked, never run. It takes the guard through the code that most commands need. */
const WARM_UP = 'cat README.md | grep -c "$HOME" > notes && sudo systemctl stop app; rm -f LICENSE';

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

/** The command without its server, and V8's cache of it, for bin/quick.cjs. */
export async function buildQuickCommand(): Promise<void> {
  const { outputFiles } = await build({
    entryPoints: ["lib/edges/cli/main.ts"],
    write: false,
    bundle: true,
    format: "cjs",
    platform: "node",
    target: "node20",
    plugins: [ONLY_CHECK, NARROW_ENTRIES],
    alias: { entities: "./scripts/quick/lazy-entities.cjs" },
    // A script that is run from V8's cache cannot use `import()`.
    supported: { "dynamic-import": false },
    minify: true,
    legalComments: "eof",
    logLevel: "warning",
  });
  writeFileSync("dist/quick.js", `(function (require) {${toAscii(outputFiles[0]?.text ?? "")}\n})`);

  const check = ["check", "--jsonl", "--rules", "examples/practice/AGENTS.md"];
  const input = JSON.stringify({ command: WARM_UP });
  execFileSync(process.execPath, ["scripts/quick/write-cache.mjs", ...check], { input });
}

/** esbuild leaves regular expressions as they are, and text that needs no decoding loads faster. */
function toAscii(code: string): string {
  return code.replace(/[^\0-~]/g, (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
