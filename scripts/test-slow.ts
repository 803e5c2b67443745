// The checks that take too long for `npm test`: the larger models, installs outside the checkout,
// every workflow on PostgreSQL, real agents, SSH, a TLS proxy, a Kubernetes API server and sudo.
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { AGENT_PACKAGES, AGENTS_FOLDER } from "@/lib/testing/agent-clis";
import {
  CAPABLE_MODEL,
  MIDDLE_MODEL,
  STRONG_MODEL,
  TEST_EMBEDDER,
  TEST_MODEL,
} from "@/lib/testing/real-ollama";
import { type Check, named, runChecks } from "./checks";
import { ensureKubernetes } from "./kubernetes";
import { ensureLlamaCpp } from "./llama-cpp";
import { ensureOpenTofu } from "./opentofu";
import {
  ensureAcl,
  ensureBrowser,
  ensureDatabases,
  ensureModel,
  ensureMonitoring,
  ensurePostgres,
  ensureProxy,
  ensureSandbox,
  ensureSshd,
  ensureSudo,
  run,
  runFenced,
} from "./tools";

const MODELS = [TEST_MODEL, MIDDLE_MODEL, STRONG_MODEL, TEST_EMBEDDER];

if (!(ensureSandbox() && ensureBrowser() && MODELS.every((model) => ensureModel(model)))) {
  console.error("The slow checks need bubblewrap, Chromium and four models.");
  process.exit(1);
}

if (!ensureAcl()) console.error("The tests of ACLs will fail. Install acl.");

const scratch = mkdtempSync(join(tmpdir(), "belay-install-"));

/** The main job, with a real model and with a fixed plan, on the Belay in another folder. */
function doesTheJob(packageRoot: string): boolean {
  return runFenced(["playwright", "test", "--workers=1", "--grep", "@job"], {
    BELAY_TEST_BIN: join(packageRoot, "bin", "belay.mjs"),
    BELAY_TEST_MOUNTS: scratch,
  });
}

function worksInstalled(name: string, spec: string): boolean {
  const folder = join(scratch, name);
  mkdirSync(folder);
  const installed = run("npm", ["install", "--prefix", folder, "--no-audit", "--no-fund", spec]);
  return installed && doesTheJob(join(folder, "node_modules", "belay-ops"));
}

function worksPacked(): boolean {
  if (!run("npm", ["pack", "--silent", "--pack-destination", scratch])) return false;
  const tarball = readdirSync(scratch).find((name) => name.endsWith(".tgz")) ?? "";
  return worksInstalled("packed", join(scratch, tarball));
}

function worksCloned(): boolean {
  const clone = join(scratch, "clone");
  const cloned = run("git", ["clone", "--quiet", ".", clone]);
  // With --help, `npm start` does all of its set-up and then serves nothing.
  return cloned && run("npm", ["--prefix", clone, "start", "--", "--help"]) && doesTheJob(clone);
}

function browseSlow(...specs: string[]): boolean {
  return runFenced(["playwright", "test", "--project=slow", ...specs]);
}

function guardsRealAgents(): boolean {
  const quietly = ["--no-audit", "--no-fund", "--ignore-scripts"];
  const installed = run("npm", [
    "install",
    "--prefix",
    AGENTS_FOLDER,
    ...quietly,
    ...AGENT_PACKAGES,
  ]);
  return installed && browseSlow("real-agents") && browseSlow("agent-spend");
}

function runSlowTests(...paths: string[]): boolean {
  return runFenced(["vitest", "run", "--no-file-parallelism", ...paths], { BELAY_TEST_SLOW: "1" });
}

function worksOnPostgres(): boolean {
  return (
    runFenced(["vitest", "run"], { BELAY_TEST_ON_POSTGRES: "1" }) &&
    runSlowTests("several-processes") &&
    browseSlow("postgres")
  );
}

function worksWithCluster(): boolean {
  return runSlowTests("cluster", "previews/kubernetes") && browseSlow("kubernetes", "operator");
}

const skipped: string[] = [];
const checks: Check[] = [
  { name: "npm pack", passes: worksPacked },
  { name: "a git URL", passes: () => worksInstalled("git", `git+file://${process.cwd()}`) },
  { name: "a fresh clone", passes: worksCloned },
  {
    name: "heat maps, tiers and the gateway on real models",
    passes: () =>
      runSlowTests("lib/insight/attention", "tiers/real-model", "lib/insight/gateway") &&
      browseSlow("gateway"),
  },
  {
    name: "the 1.7B model",
    passes: () => browseSlow("free-space"),
  },
  { name: "choosing rules with a real embedder", passes: () => runSlowTests("rulebook/loading") },
  {
    name: "further cases of the main workflows",
    passes: () => runFenced(["playwright", "test", "--project=further"]),
  },
  { name: "kills and restarts", passes: () => browseSlow("restart") },
  { name: "the MCP server, the terminal and metrics", passes: () => browseSlow("programs") },
  { name: "tiers and spend in a browser", passes: () => browseSlow("slow/(tiers|models|spend)") },
  { name: "the audit log and channels", passes: () => browseSlow("audit", "notifications") },
  { name: "plans and follow-ups in a browser", passes: () => browseSlow("slow/plans") },
  {
    name: "a diagnosis by Granite",
    passes: () => ensureModel(CAPABLE_MODEL) && runSlowTests("planner/investigator"),
  },
  {
    name: "hosted models in every tier",
    passes: () => runSlowTests("tiers/hosted") && browseSlow("hosted-planner"),
  },
  { name: "every family of tokenizer", passes: () => runSlowTests("models/tokenizer") },
  { name: "real agents", passes: guardsRealAgents },
  { name: "agents' sessions in a browser", passes: () => browseSlow("agent-sessions") },
  { name: "groups, grants and waivers in a browser", passes: () => browseSlow("deciders") },
  { name: "long and cancelled MCP calls", passes: () => browseSlow("slow/mcp") },
  { name: "signs of a poisoned context", passes: () => runSlowTests("lib/operations/transcript") },
  {
    name: "rehearsals as root",
    passes: () => runFenced(["--as-root", "vitest", "run", "lib/platform/machines/rehearsal"]),
  },
  { name: "a hook and its server", passes: () => runSlowTests("lib/edges/cli/hook") },
  { name: "incidents in a browser", passes: () => browseSlow("incident-pages") },
  { name: "pages that outlive a change", passes: () => browseSlow("stale-pages") },
  { name: "changes while a request waits", passes: () => browseSlow("waiting-requests") },
  { name: "secrets in a browser", passes: () => browseSlow("masked-output") },
  { name: "undo in a browser", passes: () => browseSlow("undo") },
  { name: "rehearsals and the fence in a browser", passes: () => browseSlow("rehearsal") },
  {
    name: "previews of files, processes and git",
    passes: () => runSlowTests("previews/git", "previews/processes") && browseSlow("host-previews"),
  },
  { name: "passkeys and the change report", passes: () => browseSlow("passkeys") },
  { name: "many hosts from a file", passes: () => browseSlow("many-hosts") },
  { name: "pages with no model", passes: () => browseSlow("no-model") },
  { name: "a lost key in a browser", passes: () => browseSlow("lost-key") },
];
if (ensureMonitoring())
  checks.push({ name: "silenced alerts", passes: () => runSlowTests("alertmanager") });
else skipped.push("silenced alerts. Put Prometheus and Alertmanager on PATH.");
if (ensureLlamaCpp()) checks.push({ name: "llama.cpp", passes: () => runSlowTests("llama-cpp") });
else skipped.push("llama.cpp. Put micromamba on PATH.");
if (ensureSshd())
  checks.push({
    name: "SSH hosts",
    passes: () => runSlowTests("lib/platform/machines/ssh") && browseSlow("ssh"),
  });
else skipped.push("SSH hosts. Install OpenSSH's server.");
if (ensurePostgres()) checks.push({ name: "the workflows on PostgreSQL", passes: worksOnPostgres });
else skipped.push("the workflows on PostgreSQL. Put its initdb on PATH.");
if (ensureDatabases()) {
  const passes = (): boolean => runSlowTests("previews/sql") && browseSlow("sql-preview");
  checks.push({ name: "previews of SQL", passes });
} else skipped.push("previews of SQL. Install PostgreSQL, MariaDB's server and sqlite3.");
if (ensureProxy()) checks.push({ name: "a TLS proxy", passes: () => browseSlow("tls-proxy") });
else skipped.push("the TLS proxy. Put Caddy on PATH.");
if (ensureKubernetes()) checks.push({ name: "Kubernetes", passes: worksWithCluster });
else skipped.push("Kubernetes. Put micromamba, or etcd and the Kubernetes programs, on PATH.");
if (ensureOpenTofu())
  checks.push({
    name: "Terraform plans",
    passes: () => runSlowTests("previews/terraform") && browseSlow("terraform"),
  });
else skipped.push("Terraform plans. Put micromamba on PATH.");
if (ensureSudo())
  checks.push({ name: "real sudo", passes: () => run("tsx", ["scripts/real-sudo.ts"]) });
else skipped.push("real sudo, which needs root on Linux and permission to make a mount namespace.");

try {
  await runChecks(named(checks, process.argv.slice(2)), skipped);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
