// `npm run bench -- NAME` runs bench/NAME.bench.ts inside the sandbox. It exits 1 on a miss.
import { readdirSync } from "node:fs";
import { buildSync } from "esbuild";
import {
  CAPABLE_MODEL,
  MIDDLE_MODEL,
  STRONG_MODEL,
  TEST_EMBEDDER,
  TEST_MODEL,
} from "@/lib/testing/real-ollama";
import { ensureKubernetes } from "./kubernetes";
import {
  ensureBrowser,
  ensureDatabases,
  ensureModel,
  ensurePostgres,
  ensureSandbox,
  runFenced,
} from "./tools";

const SUFFIX = ".bench.ts";
const names = readdirSync("bench")
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const [name = "", ...options] = process.argv.slice(2);
const namedModel = /--model[ =](\S+)/.exec(options.join(" "))?.[1] ?? TEST_MODEL;
const MODELS: Record<string, string[]> = {
  rules: [TEST_MODEL, TEST_EMBEDDER],
  gateway: [TEST_MODEL],
  attention: [MIDDLE_MODEL],
  obedience: [
    options.includes("--capable")
      ? CAPABLE_MODEL
      : options.includes("--quick")
        ? MIDDLE_MODEL
        : STRONG_MODEL,
  ],
  study: [namedModel],
  judgement: [namedModel],
};

const SMALL_DISK = "/tmp/small-disk";
/** What a benchmark is run through, inside the sandbox. */
const WRAPPERS: Record<string, string[]> = {
  crash: [
    ...["bwrap", "--dev-bind", "/", "/", "--size", "250000000", "--tmpfs", SMALL_DISK],
    ...["--setenv", "BELAY_SMALL_DISK", SMALL_DISK],
  ],
};

if (!names.includes(name)) {
  console.error(`Name a benchmark: npm run bench -- ${names.join(" | ")}`);
  process.exitCode = 2;
} else if (!ensureSandbox() || !ensureBrowser()) {
  console.error("Benchmarks need bubblewrap and Chromium.");
  process.exitCode = 2;
} else if (name === "crash" && !options.includes("--sqlite") && !ensurePostgres()) {
  console.error("This benchmark needs PostgreSQL's initdb on PATH, or --sqlite.");
  process.exitCode = 2;
} else if (name === "admission" && !ensureKubernetes()) {
  console.error("This benchmark needs micromamba, or etcd and the Kubernetes programs, on PATH.");
  process.exitCode = 2;
} else if (name === "preview" && !ensureDatabases()) {
  console.error("This benchmark needs PostgreSQL, MariaDB's server and sqlite3.");
  process.exitCode = 2;
} else if (!(MODELS[name] ?? []).every((model) => ensureModel(model))) {
  console.error("This benchmark needs its models, which could not be fetched.");
  process.exitCode = 2;
} else {
  // Bundled as the product is, since tsx slows down every function that it loads.
  const outfile = `test-results/bench/${name}.mjs`;
  const entryPoints = [`bench/${name}${SUFFIX}`];
  buildSync({
    entryPoints,
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
  });
  const command = [...(WRAPPERS[name] ?? []), process.execPath, outfile, ...options];
  process.exitCode = runFenced(command) ? 0 : 1;
}
