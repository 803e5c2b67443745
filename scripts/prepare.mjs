// Installs and builds whatever is missing or older than its sources. Plain JavaScript with no
// imports from packages, since it is the first thing to run in a fresh clone.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const SOURCES = [
  "app",
  "components",
  "lib",
  "prisma",
  "scripts/build.ts",
  "scripts/narrow-entries.ts",
  "scripts/quick",
  "next.config.mjs",
];
const NOT_BUILT = /\.test\.ts$|^lib\/testing\/|\/generated\//;

/** @param {string[]} paths */
function digestOf(paths) {
  const hash = createHash("sha256");
  const files = paths.flatMap((path) =>
    statSync(path).isDirectory()
      ? readdirSync(path, { recursive: true, encoding: "utf8" }).map((name) => join(path, name))
      : [path],
  );
  for (const file of files.sort()) {
    if (!NOT_BUILT.test(file) && statSync(file).isFile())
      hash.update(file).update(readFileSync(file));
  }
  return hash.digest("hex");
}

/** @param {{ stamp: string, inputs: string[], doing: string, npm: string[] }} step */
function ensure({ stamp, inputs, doing, npm }) {
  const digest = digestOf(inputs);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;
  console.log(doing);
  if (spawnSync("npm", npm, { stdio: "inherit" }).status !== 0) {
    console.error(`\`npm ${npm.join(" ")}\` failed. Fix the error above and try again.`);
    process.exit(1);
  }
  writeFileSync(stamp, digest);
}

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Belay needs Node 20.19 or later, and this is ${process.version}. Upgrade Node.`);
  process.exit(1);
}

ensure({
  stamp: "node_modules/.belay-stamp",
  inputs: ["package-lock.json"],
  doing: "Installing dependencies.",
  // No dependency needs its install script, and Prisma's would download an unused engine.
  npm: ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"],
});
ensure({
  stamp: "dist/.stamp",
  inputs: ["package-lock.json", ...SOURCES],
  doing: "Building. This takes about a minute, and happens again only after a change.",
  npm: ["run", "--silent", "build"],
});
