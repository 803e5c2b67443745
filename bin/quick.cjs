// An agent waits for `belay hook` or `belay check` before each command, and compiling the guard would
// be most of that wait. So each of them is one script, with V8's cache from the build.
const { existsSync, readFileSync } = require("node:fs");
const { join } = require("node:path");
const { Script } = require("node:vm");

/** Most calls need neither, and each brings much of Node with it. */
const HEAVY = ["node:child_process", "node:crypto"];

/** @param {string} command */
function sourceOf(command) {
  return join(__dirname, `../dist/quick-${command}.js`);
}

/**
 * Under another Node there is no such file, and the script is compiled as any other is.
 * @param {string} command
 */
function cacheOf(command) {
  return join(__dirname, `../dist/quick-${command}-${process.version}-${process.arch}.cache`);
}

/** @param {string} command */
function runQuickly(command) {
  const [filename, cache] = [sourceOf(command), cacheOf(command)];
  const script = new Script(readFileSync(filename, "latin1"), {
    filename,
    cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
  });
  script.runInThisContext()(requireLazily, filename);
  return script;
}

/** @param {string} name */
function requireLazily(name) {
  if (name.startsWith("belay:")) return import(`../dist/${name.slice("belay:".length)}.js`);
  return HEAVY.includes(name)
    ? new Proxy({}, { get: (_, key) => require(name)[key] })
    : require(name);
}

/** @param {string[]} args */
function isQuick([command = "", ...rest]) {
  const isCheck = command === "check" && !rest.includes("--rehearse");
  const isHook =
    command === "hook" && /^(claude|codex|gemini|cursor|opencode)$/.test(rest[0] ?? "");
  return (isCheck || (isHook && !rest.includes("--help"))) && existsSync(sourceOf(command));
}

module.exports = { cacheOf, isQuick, runQuickly };
