import { execFile, type ExecFileException } from "node:child_process";
import { promisify } from "node:util";
import { type Check, runChecks } from "./checks";
import {
  ensureAcl,
  ensureBrowser,
  ensureGit,
  ensureModel,
  ensureMonitoring,
  ensurePostgres,
  ensureSandbox,
  ensureShells,
  ensureSqlite,
  ensureSshd,
  run,
  runFenced,
} from "./tools";

// The linter keeps one core busy, so it works beside the downloads and the first checks.
const linting = promisify(execFile)("npm", ["run", "--silent", "lint"]).then(
  () => "",
  (error: ExecFileException) => `${error.stdout}${error.message}`,
);

async function passesLint(): Promise<boolean> {
  const complaints = await linting;
  if (complaints) console.error(complaints);
  return !complaints;
}

const skipped: string[] = [];
const checks: Check[] = [
  { name: "types", passes: () => run("npm", ["run", "--silent", "typecheck"]) },
  { name: "migrations", passes: () => run("npm", ["run", "--silent", "db", "--", "check"]) },
  { name: "unit tests", passes: () => runFenced(["vitest", "run"]) },
  { name: "lint", passes: passesLint },
];

if (ensureSandbox()) {
  const tests = ["vitest", "run", "lib/platform/machines/fence"];
  checks.push({ name: "the fence as root", passes: () => runFenced(["--as-root", ...tests]) });
} else {
  skipped.push("tests that need bubblewrap, which cannot run here.");
}
if (!ensureModel()) skipped.push("tests with a real model, which could not be fetched.");
if (!ensureMonitoring()) skipped.push("tests with Prometheus and Alertmanager. Put both on PATH.");
if (!ensureShells()) skipped.push("tests that compare with zsh and dash. Install both.");
if (!ensureGit()) console.error("The tests of git's commands will fail. Install git.");
if (!ensureAcl()) console.error("The tests of ACLs will fail. Install acl.");
if (!ensureSqlite()) console.error("The tests of SQL previews will fail. Install sqlite3.");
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

await runChecks(checks, skipped);
