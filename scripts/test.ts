import { TEST_EMBEDDER } from "@/lib/testing/real-ollama";
import { type Check, runChecks } from "./checks";
import {
  ensureBrowser,
  ensureModel,
  ensureMonitoring,
  ensurePostgres,
  ensureSandbox,
  ensureSshd,
  run,
  runFenced,
} from "./tools";

const skipped: string[] = [];
const checks: Check[] = [
  { name: "lint", passes: () => run("npm", ["run", "--silent", "lint"]) },
  { name: "types", passes: () => run("npm", ["run", "--silent", "typecheck"]) },
  { name: "migrations", passes: () => run("npm", ["run", "--silent", "db", "--", "check"]) },
  { name: "unit tests", passes: () => runFenced(["vitest", "run"]) },
];

if (!ensureSandbox()) skipped.push("tests that need bubblewrap, which cannot run here.");
if (!ensureModel()) skipped.push("tests with a real model, which could not be fetched.");
if (!ensureModel(TEST_EMBEDDER))
  skipped.push("tests with a real embedder, which could not be fetched.");
if (!ensureMonitoring()) skipped.push("tests with Prometheus and Alertmanager. Put both on PATH.");
if (!ensureSshd()) skipped.push("tests of SSH hosts. Install OpenSSH's server.");
if (!ensurePostgres()) skipped.push("tests with PostgreSQL. Put its initdb on PATH.");
if (ensureBrowser()) {
  const browse = (project: string): boolean =>
    runFenced(["playwright", "test", `--project=${project}`]);
  checks.push(
    { name: "browser tests", passes: () => browse("quick") },
    { name: "browser tests with a real model", passes: () => browse("model") },
  );
} else {
  skipped.push("browser tests. Install Chromium, or name it in BELAY_TEST_BROWSER.");
}

runChecks(checks, skipped);
