#!/usr/bin/env node
// An agent waits for `belay hook` or `belay check` before each command, and compiling the guard would
// be most of that wait. So each of them is one script, with V8's cache from the build. This file imports
// nothing, as importing one of Node's modules loads all of its parts.
const { existsSync, readFileSync } = process.getBuiltinModule("node:fs");

/** Few calls need these, and each takes milliseconds to load. */
const HEAVY = ["node:child_process", "node:crypto", "secretlint.cjs", "yaml.cjs"];

const dist = `${import.meta.dirname}/../dist`;
const [, , command = "", ...args] = process.argv;
const source = `${dist}/quick-${command}.js`;
/** Under another Node there is no such file, and the script is compiled as any other is. */
export const cache = `${dist}/quick-${command}-${process.version}-${process.arch}.cache`;
export const script = isQuick() ? compile() : undefined;

if (script) {
  script.runInThisContext()(requireLazily, source);
  // With all output written, there is no need to wait while Node takes its heap apart.
  process.once("beforeExit", () => process.exit());
} else if (existsSync(`${dist}/main.js`)) {
  await import(new URL("../dist/main.js", import.meta.url).href);
} else {
  console.error("Belay is not built yet. Run `npm ci && npm run build` in its folder.");
  process.exitCode = 2;
}

function isQuick() {
  const isCheck = command === "check" && !args.includes("--rehearse");
  const isHook =
    command === "hook" && /^(claude|codex|gemini|cursor|opencode)$/.test(args[0] ?? "");
  return (isCheck || (isHook && !args.includes("--help"))) && existsSync(source);
}

function compile() {
  const { Script } = process.getBuiltinModule("node:vm");
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  return new Script(readFileSync(source, "latin1"), { filename: source, cachedData });
}

/**
 * What the script calls `require`. A `.js` file is a part of the main build, and comes as a promise.
 * @param {string} name
 */
function requireLazily(name) {
  if (name.endsWith(".js")) return import(new URL(`../dist/${name}`, import.meta.url).href);
  /** @type {() => Record<string | symbol, unknown>} */
  const load = () =>
    name.endsWith(".cjs")
      ? process.getBuiltinModule("node:module").createRequire(source)(`./${name}`)
      : Object(process.getBuiltinModule(name));
  return HEAVY.includes(name) ? new Proxy({}, { get: (_, key) => load()[key] }) : load();
}
