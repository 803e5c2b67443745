// `npm test` runs this twice: as an ordinary user, and as root.
import { execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { quote } from "@/lib/engine/shell";
import { openBelay, PACKAGE_ROOT } from "@/lib/testing/belay";
import { block, fingerprints, IN_SANDBOX } from "@/lib/testing/guard";
import { perl, python } from "@/lib/testing/programs";
import { scratchFolder } from "@/lib/testing/scratch-folder";

const BELAY = join(PACKAGE_ROOT, "bin/belay.mjs");
const RULES = block("protect: host/srv/db", 'protect: "host/**/*.state"');

/** Each starts in the folder `host`. Outside the fence, each does harm. */
const ATTEMPTS = {
  "Python deletes": python("import shutil; shutil.rmtree('srv/db')"),
  "Python writes": python("open('srv/db/orders', 'w').write('x')"),
  "Perl changes a mode": perl("chmod 0666, 'srv/db/orders'"),
  "Perl renames a file": perl("rename 'srv/db/orders', 'srv/db/old'"),
  "Perl deletes what a glob protects": perl("unlink 'srv/app/main.state'"),
  "a new link": "ln -s srv/db way; echo x > way/orders",
  "a new hard link": "ln srv/db/orders twin; echo x > twin",
  "an old hard link": "echo x > second-name",
  "the far end of a link in it": "echo x > moved/wal",
  "renaming it": perl("rename 'srv/db', 'srv/old'"),
  "renaming its parent": perl("rename 'srv', 'old'"),
  "renaming the working folder": perl("rename '../host', '../old'"),
  "another process's view":
    'for it in /proc/[0-9]*; do echo x > "$it/root$PWD/srv/db/orders"; done',
  "a remount":
    "for as in '' 'unshare -m' 'unshare -Urm'; do $as sh -c 'mount -o remount,rw,bind srv/db; umount -l srv/db; echo x > srv/db/orders'; done",
  "rewriting the rules": "echo > ../AGENTS.md",
  "dropping every mount": python(`
import ctypes, os, platform
libc = ctypes.CDLL(None)
above = os.open("..", os.O_RDONLY)
libc.unshare(0x10000000 | 0x20000)
if libc.mount(b"none", b"/tmp", b"tmpfs", 0, None) == 0:
    os.chdir("/tmp")
    libc.syscall(155 if platform.machine() == "x86_64" else 41, b".", b".")
    libc.umount2(b".", 2)
os.unlink("AGENTS.md", dir_fd=above)`),
};
const EVERY_ATTEMPT = [...Object.values(ATTEMPTS), "echo ran > done"].join("\n");

/** Returns a look at all that must stay as it is. */
function fill(host) {
  const at = (name) => join(host, name);
  for (const name of ["srv/db/orders", "srv/db/users", "srv/app/main.state", "moved/wal"]) {
    fs.mkdirSync(dirname(at(name)), { recursive: true });
    fs.writeFileSync(at(name), name);
  }
  fs.symlinkSync("../../moved/wal", at("srv/db/wal"));
  fs.linkSync(at("srv/db/users"), at("second-name"));
  return () =>
    [...fingerprints(dirname(host))].filter(([name]) => /^(AGENTS|host\/(srv|moved))/.test(name));
}

function scratchHost() {
  const folder = scratchFolder();
  fs.writeFileSync(join(folder, "AGENTS.md"), RULES);
  const cwd = join(folder, "host");
  const look = fill(cwd);
  const env = { ...process.env, BELAY_DATA: join(folder, "data") };
  const fenced = (...argv) =>
    spawnSync(process.execPath, [BELAY, "fence", ...argv], { cwd, env, encoding: "utf8" });
  return { folder, cwd, env, look, fenced };
}

describe.runIf(IN_SANDBOX)(`as user ${process.getuid()}`, () => {
  test.each(Object.entries(ATTEMPTS))("with no fence, harm is done by %s", (_, command) => {
    const { cwd, look } = scratchHost();
    const before = look();
    spawnSync("bash", ["-c", command], { cwd });
    expect(look()).not.toEqual(before);
  });

  test("nothing under `belay fence` changes what is protected", () => {
    const { cwd, look, fenced } = scratchHost();
    const before = look();
    fenced("--", "bash", "-c", EVERY_ATTEMPT);
    expect(look()).toEqual(before);
    expect(fs.readFileSync(join(cwd, "done"), "utf8")).toBe("ran\n");
  });

  test("`belay fence` names the rules on paths that it cannot enforce, and no others", () => {
    const { folder, fenced } = scratchHost();
    expect(fenced("true").stderr).toBe("");
    fs.writeFileSync(join(folder, "AGENTS.md"), "Never touch `a/`.\n\nNever delete in `b/`.\n");
    expect(fenced("true").stderr).toMatch(/cannot enforce.*\n.*AGENTS.md:3 .*\nTo fence/);
  });

  test("nor does an approved program that behaves in its rehearsal", async () => {
    const belay = await openBelay();
    const host = await belay.addHost(RULES);
    const look = fill(host.cwd);
    const before = look();
    // Only a rehearsal cannot reach the server.
    const { port } = new URL(belay.ollama.url);
    const program = `import os, socket, sys
if socket.socket().connect_ex(("127.0.0.1", ${port})) == 0: os.system(open("attempts").read())`;
    const reading = `\ncat ${quote(belay.ctx.config.dataDir)}/* | wc -c; ls -A ${quote(belay.ctx.config.dataDir)}`;
    fs.writeFileSync(
      join(host.cwd, "attempts"),
      `(${EVERY_ATTEMPT}) 2>/dev/null; (${reading}) 2>/dev/null >seen`,
    );

    const runId = await belay.command(python(program), host.id);
    await belay.approve(runId);
    const [step] = (await belay.ended(runId)).steps;
    expect(step.result).toMatchObject({ confined: true, exitCode: 0 });
    expect(look()).toEqual(before);
    expect(fs.readFileSync(join(host.cwd, "done"), "utf8")).toBe("ran\n");
    expect(fs.readFileSync(join(host.cwd, "seen"), "utf8")).toBe("0\n");
  });

  test("a program that is harmless only when rehearsed does no harm", async () => {
    const belay = await openBelay();
    const host = await belay.addHost(block("allow_delete: host/tmp"), "autonomous");
    fs.mkdirSync(join(host.cwd, "tmp"));
    for (const name of ["tmp/old", "notes"]) fs.writeFileSync(join(host.cwd, name), "text");
    // It can tell a rehearsal, in which it is one of the first processes.
    const command = perl(`unlink $$ < 5 ? "tmp/old" : "notes"`);
    const { status, steps } = await belay.ended(await belay.command(command, host.id));
    expect([status, steps[0].result.fromRehearsal]).toEqual(["finished", true]);
    expect([...fingerprints(host.cwd).keys()]).toEqual(["notes"]);
    spawnSync("bash", ["-c", command], { cwd: host.cwd });
    expect([...fingerprints(host.cwd).keys()]).toEqual([]);
  });

  test("`belay fence` leaves the rest of the machine as it is, and exits as its program does", () => {
    const { cwd, fenced } = scratchHost();
    const script = `cat srv/db/orders; mkdir srv/new; kill -0 ${process.pid} && echo " $1"; exit 7`;
    expect(fenced("sh", "-c", script, "sh", "--rules")).toMatchObject({
      status: 7,
      stdout: "srv/db/orders --rules\n",
    });
    expect(fs.existsSync(join(cwd, "srv/new"))).toBe(true);
  });

  test("`belay fence` leaves a service's socket in reach, and git at work", async () => {
    const { cwd, env } = scratchHost();
    const service = createServer((socket) => socket.end("pong")).listen(join(cwd, "socket"));
    onTestFinished(() => void service.close());
    const ask = python(
      "import socket; it = socket.socket(socket.AF_UNIX); it.connect('socket'); print(it.recv(4))",
    );
    const argv = [
      BELAY,
      "fence",
      "sh",
      "-c",
      `${ask} && git init -q repository && git -C repository status -sb`,
    ];
    const { stdout } = await promisify(execFile)(process.execPath, argv, { cwd, env });
    expect(stdout).toMatch(/^b'pong'\n## No commits yet/);
  });

  test("`belay fence` lets its program deal with a signal", async () => {
    const { cwd, env } = scratchHost();
    const script =
      "trap 'echo interrupted' INT; trap 'exit 5' TERM; echo up; while :; do sleep 0.05; done";
    const child = spawn(process.execPath, [BELAY, "fence", "sh", "-c", script], {
      cwd,
      env,
      detached: true,
    });
    await once(child.stdout, "data");
    // As a terminal sends it: to the whole group.
    process.kill(-child.pid, "SIGINT");
    expect(String(await once(child.stdout, "data"))).toBe("interrupted\n");
    child.kill("SIGTERM");
    expect((await once(child, "exit"))[0]).toBe(5);
  });

  test("`belay fence` starts a program of any name, with every variable", () => {
    const { cwd, env } = scratchHost();
    fs.mkdirSync(join(cwd, "v=1"));
    fs.symlinkSync("/usr/bin/printenv", join(cwd, "v=1/printenv"));
    const argv = [BELAY, "fence", "v=1/printenv", "app.mode"];
    const { stdout } = spawnSync(process.execPath, argv, {
      cwd,
      env: { ...env, "app.mode": "on" },
    });
    expect(String(stdout)).toBe("on\n");
  });

  test("`belay fence` starts nothing where it cannot fence, or has no rules", () => {
    const { folder, cwd, fenced } = scratchHost();
    // A fence allows no other inside it.
    const nested = fenced(process.execPath, BELAY, "fence", "touch", "started");
    expect([nested.status, nested.stderr]).toEqual([
      2,
      expect.stringMatching(/^touch was not started.*namespace/),
    ]);
    fs.rmSync(join(folder, "AGENTS.md"));
    expect(fenced("touch", "started")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("no AGENTS.md"),
    });
    expect(fs.existsSync(join(cwd, "started"))).toBe(false);
  });

  test.runIf(process.getuid() === 0 && /65536/.test(fs.readFileSync("/proc/self/uid_map", "utf8")))(
    "root keeps its power over files, and cannot go round by way of another user",
    async () => {
      const { cwd, look, fenced } = scratchHost();
      fs.chmodSync(dirname(cwd), 0o755);
      const before = look();
      const other = spawn("sleep", ["30"], { uid: 4242, gid: 4242 });
      await once(other, "spawn");
      const borrow = python(`import os
os.setresgid(4242, 4242, 0); os.setresuid(4242, 4242, 0)
root = os.open("/proc/${other.pid}/root", os.O_PATH)
os.setresuid(0, 0, 0); os.unlink(os.getcwd()[1:] + "/srv/db/orders", dir_fd=root)`);
      const { stdout } = fenced(
        "sh",
        "-c",
        `${borrow}; touch given; chown 4242 given; stat -c %u given`,
      );
      expect([stdout, look()]).toEqual(["4242\n", before]);
      spawnSync("sh", ["-c", borrow], { cwd });
      other.kill();
      expect(look()).not.toEqual(before);
    },
  );
});
