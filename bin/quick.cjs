// An agent waits for `belay check` before each command, and compiling the guard would be most of
// that wait. So the commands that need no server are one script, with V8's cache from the build.
const { existsSync, readFileSync } = require("node:fs");
const { join } = require("node:path");
const { Script } = require("node:vm");

const SOURCE = join(__dirname, "../dist/quick.js");
/** Under another Node there is no such file, and the script is compiled as any other is. */
const CACHE = join(__dirname, `../dist/quick-${process.version}-${process.arch}.cache`);

function runQuickly() {
  const script = new Script(readFileSync(SOURCE, "latin1"), {
    filename: SOURCE,
    cachedData: existsSync(CACHE) ? readFileSync(CACHE) : undefined,
  });
  script.runInThisContext()(requireLazily);
  return script;
}

/**
 * Most checks start no program, and the module that does so brings all of Node's network code.
 * @param {string} name
 */
function requireLazily(name) {
  if (name !== "node:child_process") return require(name);
  return new Proxy({}, { get: (_, key) => require(name)[key] });
}

/** @param {string[]} args */
function isQuick(args) {
  return args[0] === "check" && !args.includes("--rehearse") && existsSync(SOURCE);
}

module.exports = { CACHE, isQuick, runQuickly };
