// Finds, or installs, the programs that tests and benchmarks need.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright";
import { hasMariadb } from "@/lib/testing/databases";
import { hasMonitoring } from "@/lib/testing/monitoring";
import { hasPostgres } from "@/lib/testing/postgres";
import { hasSshd } from "@/lib/testing/sshd";

/** The same engine with no window around it, on which the tests take a quarter less time. */
const HEADLESS_SHELL = "chromium-headless-shell";
const BROWSERS = [HEADLESS_SHELL, "chromium", "chromium-browser", "google-chrome"];

/** Runs a program in plain view. Returns whether it succeeded. */
export function run(program: string, args: string[], env: Record<string, string> = {}): boolean {
  return (
    spawnSync(program, args, { stdio: "inherit", env: { ...process.env, ...env } }).status === 0
  );
}

export function runFenced(args: string[], env: Record<string, string> = {}): boolean {
  return run(process.execPath, ["scripts/sandbox.mjs", ...args], env);
}

/** Sets BELAY_TEST_BROWSER for what is run afterwards. Returns whether there is a browser. */
export function ensureBrowser(): boolean {
  const find = (): string | undefined =>
    [...BROWSERS.map(findOnPath), chromium.executablePath()].find(
      (path) => path && existsSync(path),
    );
  if (process.env.BELAY_TEST_BROWSER) return true;
  if (!findOnPath(HEADLESS_SHELL)) installPackage(HEADLESS_SHELL);
  if (!find() && !installPackage("chromium")) run("playwright", ["install", "chromium"]);
  process.env.BELAY_TEST_BROWSER = find() ?? "";
  return process.env.BELAY_TEST_BROWSER !== "";
}

export function ensureSandbox(): boolean {
  if (!findOnPath("bwrap")) installPackage("bubblewrap");
  // Rehearsals need strace, and their tests run programs in Python and Perl.
  for (const name of ["strace", "python3", "perl"])
    if (!existsSync(join("/usr/bin", name))) installPackage(name);
  return runFenced(["sh", "-c", 'test -n "$BELAY_TEST_SANDBOX"']);
}

/** Only root can give sudo a user and a sudoers file of its own, in a private namespace. */
export function ensureSudo(): boolean {
  const canIsolate = process.getuid?.() === 0 && run("unshare", ["--mount", "--net", "true"]);
  return canIsolate && (findOnPath("sudo") !== undefined || installPackage("sudo"));
}

export function ensureMonitoring(): boolean {
  return hasMonitoring() || ["prometheus", "prometheus-alertmanager"].every(installPackage);
}

export function ensureSshd(): boolean {
  return hasSshd() || installPackage("openssh-server");
}

export function ensureShells(): boolean {
  return ["zsh", "dash"].every((shell) => findOnPath(shell) ?? installPackage(shell));
}

export function ensurePostgres(): boolean {
  return hasPostgres() || installPackage("postgresql");
}

export function ensureSqlite(): boolean {
  return findOnPath("sqlite3") !== undefined || installPackage("sqlite3");
}

export function ensureDatabases(): boolean {
  return ensureSqlite() && ensurePostgres() && (hasMariadb() || installPackage("mariadb-server"));
}

export function ensureAcl(): boolean {
  return process.platform !== "linux" || !!findOnPath("getfacl") || installPackage("acl");
}

export function ensureGit(): boolean {
  return findOnPath("git") !== undefined || installPackage("git");
}

export function ensureProxy(): boolean {
  return findOnPath("caddy") !== undefined || installPackage("caddy");
}

export function ensureModel(repository?: string): boolean {
  return run("tsx", ["scripts/fetch-test-model.ts", ...(repository ? [repository] : [])]);
}

function findOnPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

let hasPackageLists = false;

/** Only as root, as in a container: on a person's machine nothing is installed system-wide. */
function installPackage(name: string): boolean {
  if (process.getuid?.() !== 0 || !findOnPath("apt-get")) return false;
  const install = ["install", "-qq", "--yes", "--no-install-recommends", name];
  hasPackageLists ||= run("apt-get", ["update", "-qq"]);
  return hasPackageLists && run("apt-get", install, { DEBIAN_FRONTEND: "noninteractive" });
}
