#!/usr/bin/env node
import { createRequire } from "node:module";

// Importing one of Node's modules loads all of its parts, which `require` does not.
const require = createRequire(import.meta.url);
const { isQuick, runQuickly } = require("./quick.cjs");
const cli = new URL("../dist/main.js", import.meta.url);

if (isQuick(process.argv.slice(2))) {
  runQuickly(process.argv[2] ?? "");
  // With all output written, there is no need to wait while Node takes its heap apart.
  process.once("beforeExit", () => process.exit());
} else if (require("node:fs").existsSync(cli)) {
  await import(cli.href);
} else {
  console.error("Belay is not built yet. Run `npm ci && npm run build` in its folder.");
  process.exitCode = 2;
}
