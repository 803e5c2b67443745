// Belay as an ordinary user, with real sudo and the manual's sudoers file, against root's folders.
// Needs root. Users, sudoers and files exist only in a private mount namespace, and no command that
// is checked is ever run.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { openDatabase, readMigrations } from "@/lib/platform/storage";

const SCRATCH = "/run/belay-sudo";
const [SERVER, HOME, PACKAGE, NODE] = ["server", "home", "package", "node"].map((name) =>
  join(SCRATCH, name),
) as [string, string, string, string];
const USER_ID = 64_123;
const AGES_IN_DAYS = {
  "log/today.log": 0,
  "log/old.log": 30,
  "log/web/old access.log": 40,
  "db/orders.db": 0,
  "backups/a.gz": 3,
  "backups/b.gz": 2,
  "backups/c.gz": 1,
};
const RULES = `\`\`\`belay
- protect: db
- keep: log
  newer_than: 7d
- keep: backups/*.gz
  at_least: 2
- allow_delete: log
- allow_delete: backups
\`\`\``;

const mountsOf = (pid: number): string => fs.readlinkSync(`/proc/${pid}/ns/mnt`);

if (process.argv[2] !== "--inside") {
  const self = [process.execPath, ...process.execArgv, import.meta.filename, "--inside"];
  const unshare = ["--mount", "--propagation", "private", "--net", "--", ...self];
  process.exit(spawnSync("unshare", unshare, { stdio: "inherit" }).status ?? 1);
}
assert.notEqual(mountsOf(process.pid), mountsOf(process.ppid), "The mounts must be private.");

const [, EXAMPLE] = /```sudoers\n(.*?)```/s.exec(fs.readFileSync("docs/hosts.md", "utf8")) ?? [];
assert(EXAMPLE, "docs/hosts.md has no sudoers example.");

function put(path: string, text: string, mode: number = 0o644): string {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, text, { mode });
  return path;
}

function mount(...args: string[]): void {
  execFileSync("mount", ["--no-mtab", ...args]);
}

function setSudoers(text: string): string {
  return put(join(SCRATCH, "sudoers"), text, 0o440);
}

function makeMachine(): void {
  process.umask(0o022);
  mount("-t", "tmpfs", "-o", "mode=755", "tmpfs", "/run");
  const users = `root:x:0:0::/root:/bin/sh\nbelay:x:${USER_ID}:${USER_ID}::${HOME}:/bin/sh\n`;
  mount("--bind", put(join(SCRATCH, "passwd"), users), "/etc/passwd");
  mount("--bind", put(join(SCRATCH, "shadow"), "root:*:::::::\nbelay:*:::::::\n"), "/etc/shadow");
  mount("--bind", setSudoers(""), "/etc/sudoers");
  // The checkout and Node may lie in root's home.
  fs.mkdirSync(PACKAGE);
  mount("--bind", "-o", "ro", ".", PACKAGE);
  mount("--bind", "-o", "ro", process.execPath, put(NODE, ""));

  for (const [name, days] of Object.entries(AGES_IN_DAYS)) {
    const time = Date.now() / 1000 - days * 86_400;
    fs.utimesSync(put(join(SERVER, name), "data", 0o600), time, time);
  }
  fs.symlinkSync("../db", join(SERVER, "log/current"));
  put(join(SERVER, "AGENTS.md"), RULES);
  put(join(SERVER, "jobs/wipe.sh"), "rm db/orders.db\n", 0o700);
  for (const name of ["log", "db", "backups", "jobs"]) fs.chmodSync(join(SERVER, name), 0o700);
}

async function addHost(): Promise<void> {
  fs.mkdirSync(join(HOME, ".belay"), { recursive: true });
  const db = openDatabase(join(HOME, ".belay/belay.db"), readMigrations("."));
  const place = { cwd: SERVER, rulesFile: join(SERVER, "AGENTS.md") };
  await db.host.create({ data: { name: "web", kind: "local", maySudo: true, ...place } });
  await db.$disconnect();
  execFileSync("chown", ["-R", `${USER_ID}:${USER_ID}`, HOME]);
}

function belay(...args: string[]): string {
  const env = { PATH: "/usr/bin:/bin", HOME } as unknown as NodeJS.ProcessEnv;
  const options = { uid: USER_ID, gid: USER_ID, cwd: SERVER, env, timeout: 60_000 };
  const { stdout, stderr } = spawnSync(NODE, [join(PACKAGE, "bin/belay.mjs"), ...args], options);
  assert.equal(String(stderr), "");
  return String(stdout);
}

/** `files` is null where the guard must admit that it cannot list them all. */
function expectCheck(args: string[], verdict: string, files: string[] | null): void {
  const text = belay("check", "--json", ...args);
  const answer = JSON.parse(text) as { verdict: string; exact: boolean; affected: string[] };
  assert.deepEqual(
    { verdict: answer.verdict, files: answer.exact ? answer.affected : null },
    { verdict, files: files && files.map((file) => join(SERVER, file)) },
    `${args.join(" ")}\n${text}`,
  );
  console.log(`${verdict}: ${args.join(" ")}`);
}

function expectDoctor(finding: RegExp): void {
  const [line = ""] = /^.{5}sudo: .*/m.exec(belay("doctor")) ?? [];
  assert.match(line, finding);
  console.log(line);
}

makeMachine();
await addHost();
execFileSync("visudo", ["-cf", setSudoers(EXAMPLE)], { stdio: "inherit" });

const CLEAN_UP = "sudo find log -name '*.log' -mtime +7 -delete";
expectDoctor(/^ok/);
expectCheck([CLEAN_UP], "ask", null);
expectCheck(["--sudo", CLEAN_UP], "allow", ["log/old.log", "log/web/old access.log"]);
expectCheck(["--sudo", "sudo find log -name '*.log' -mtime -7 -delete"], "deny", ["log/today.log"]);
expectCheck(["--sudo", "sudo rm -r log/web"], "allow", ["log/web/old access.log"]);
expectCheck(["--sudo", "sudo rm -f log/old.log log/no/such"], "allow", ["log/old.log"]);
expectCheck(["--sudo", "sudo rm log/current/orders.db"], "deny", ["db/orders.db"]);
expectCheck(["--sudo", "sudo rm backups/a.gz"], "allow", ["backups/a.gz"]);
expectCheck(["--sudo", "sudo sh -c 'rm backups/[ab].gz'"], "deny", [
  "backups/a.gz",
  "backups/b.gz",
]);
expectCheck(["--sudo", "sudo sh jobs/wipe.sh"], "deny", ["db/orders.db"]);
// The glob is expanded by the user's shell, before sudo starts.
expectCheck(["--sudo", "sudo rm backups/*.gz"], "ask", null);

setSudoers("belay ALL=(root) NOPASSWD: ALL\n");
const INSIDE = "sudo sh -c 'cd backups && ls -t | tail -n +3 | xargs rm'";
expectCheck(["--sudo", INSIDE], "allow", ["backups/a.gz"]);

for (const [sudoers, finding] of [
  ["belay ALL=(root) ALL\n", /^FAIL.*wants a password/],
  ["belay ALL=(root) NOPASSWD: /usr/bin/rm\n", /^FAIL.*does not permit find/],
] as const) {
  setSudoers(sudoers);
  expectDoctor(finding);
  expectCheck(["--sudo", CLEAN_UP], "ask", null);
  expectCheck(["--sudo", "sudo rm -r log/web"], "ask", null);
}

const lost = Object.keys(AGES_IN_DAYS).filter((name) => !fs.existsSync(join(SERVER, name)));
assert.deepEqual(lost, [], "Checking must change nothing.");
