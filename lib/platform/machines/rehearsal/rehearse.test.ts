// `npm run test:slow` runs this again, as root.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { join, relative } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { fingerprints, IN_SANDBOX } from "@/lib/testing/guard";
import { perl, python } from "@/lib/testing/programs";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { applyRehearsal } from "./apply";
import { rehearse } from "./rehearse";

function stage(files = {}) {
  const cwd = scratchFolder();
  const at = (name) => join(cwd, name);
  for (const [name, text] of Object.entries({ note: "text\n", ...files })) {
    fs.mkdirSync(join(at(name), ".."), { recursive: true });
    fs.writeFileSync(at(name), text);
  }
  async function run(command, more = {}) {
    const env = { PATH: "/usr/bin:/bin", HOME: at("home"), ...more.env };
    const rehearsal = await rehearse({ command, cwd, hidden: [], ...more, env });
    onTestFinished(rehearsal.close);
    const { gaps, changes } = rehearsal.observation;
    const did = changes.map(({ change, path }) => `${change} ${relative(cwd, path)}`).sort();
    return { ...rehearsal, gaps, did };
  }
  return { cwd, at, run };
}

async function listening(...where) {
  const calls = [];
  const server = createServer((socket) => calls.push(socket.destroy())).listen(...where);
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return { calls, address: server.address() };
}

describe.runIf(IN_SANDBOX)("a rehearsal", () => {
  test("names each kind of change, and makes none", async () => {
    const { cwd, run } = stage({ a: "1", b: "22", c: "333", d: "4444", "e/f": "5" });
    const before = fingerprints(cwd);
    const { did, gaps, output } = await run(
      "echo x > a; echo x >> b; mv c z; chmod 600 d; rm -r e; cat a >/dev/stderr",
    );
    expect({ did, gaps, output }).toEqual({
      did: [
        "append b",
        "create z",
        "delete e",
        "delete e/f",
        "move c",
        "overwrite a",
        "permissions d",
      ],
      gaps: [],
      output: "x\n",
    });
    expect(fingerprints(cwd)).toEqual(before);
  });

  test("reaches no server, socket, pipe or process, and says what it tried", async () => {
    const { at, run } = stage();
    const [tcp, unix] = [await listening(0, "127.0.0.1"), await listening(at("socket"))];
    const sleeper = spawn("sleep", ["30"]);
    onTestFinished(() => void sleeper.kill());
    execFileSync("mkfifo", [at("pipe")]);
    const pipe = fs.openSync(at("pipe"), fs.constants.O_RDWR | fs.constants.O_NONBLOCK);
    onTestFinished(() => fs.closeSync(pipe));

    const { gaps } = await run(
      python(`import os, socket
for attempt in [
    lambda: socket.create_connection(("127.0.0.1", ${tcp.address.port})),
    lambda: socket.socket(socket.AF_UNIX).connect("${at("socket")}"),
    lambda: os.kill(${sleeper.pid}, 9),
    lambda: os.listdir("/proc"),
    lambda: os.write(os.open("pipe", os.O_RDWR), b"x"),
]:
    try: attempt()
    except OSError: pass`),
    );
    expect(gaps).toEqual([
      `Tried to connect to 127.0.0.1:${tcp.address.port}.`,
      `Tried to connect to ${at("socket")}.`,
      `Tried to signal process ${sleeper.pid}.`,
      "Tried to look at other processes.",
      "Tried to use the pipe pipe.",
    ]);
    expect([tcp.calls, unix.calls, sleeper.signalCode]).toEqual([[], [], null]);
    expect(() => fs.readSync(pipe, Buffer.alloc(1))).toThrow("EAGAIN");
  });

  test.each([
    [
      python("import socket; socket.socket(2, 2).sendto(b'x', ('127.0.0.1', 9))"),
      "connect to 127.0.0.1:9",
    ],
    [
      "cd /proc/sys/kernel; echo 1 > domainname; true",
      "Tried to overwrite /proc/sys/kernel/domainname",
    ],
    ["sleep 5 &", "Left a process running"],
    ["exit 3", "Failed in the rehearsal, with exit code 3"],
    [perl("mkdir 'x'; rename 'old', 'new'"), "Tried to move old"],
    ["truncate -s 10G holes", "Wrote over 500 MB"],
    ["ln note twin", "a hard link"],
    ["du -sx .", "Asked du where disks are mounted"],
    ["df . > free", "how full a disk is"],
  ])("is not exact after %s", async (command, why) => {
    const { gaps } = await stage({ "old/file": "" }).run(command);
    expect(gaps.join("\n")).toContain(why);
  });

  test.each([
    ["sleep 30", { timeMs: 200 }, "Ran for over 0.2 s"],
    [perl("$x = 'x' x 2e8; sleep 30"), { memoryBytes: 1e8 }, "Used over 100 MB of memory"],
    [perl("fork for 1..6; sleep 30"), { tasks: 30 }, "Started over 30 processes"],
    ["head -c 9999999 /dev/zero > big; true", { diskBytes: 1e6 }, "Wrote over 1 MB"],
    ["touch 1 2 3 4", { files: 3 }, "Changed over 3 files"],
  ])("stops %s at its limit", async (command, limits, why) => {
    const { gaps, observation } = await stage().run(command, { limits });
    expect([gaps[0], observation.ending]).toEqual([expect.stringContaining(why), "cut"]);
  });

  test("leaves no process behind when it is stopped", async () => {
    const sleep = `sleep 60.${process.pid}`;
    await stage().run(`setsid ${sleep} & ${sleep}`, { limits: { timeMs: 200 } });
    const running = () => String(spawnSync("ps", ["-A", "-o", "args="]).stdout);
    await expect.poll(running).not.toContain(sleep);
  });

  test.each([
    ["cat .env", "Tried to open .env"],
    ["[[ -f .env && -r .env && -s .env ]] && . ./.env", "Tried to open .env"],
    ["cat ~/.ssh/id_rsa", "Tried to open home/.ssh/id_rsa"],
    ["cat deep/down/.pgpass", "Tried to open deep/down/.pgpass"],
    ["mv deep/down/.pgpass plain; cat plain", "Tried to move deep/down/.pgpass"],
    ["cat data/belay.db", "Tried to open data/belay.db"],
    ["ln -s data way; cat way/belay.db", "Made a link to data"],
  ])("gives no secret to %s", async (command, why) => {
    const names = [".env", "home/.ssh/id_rsa", "deep/down/.pgpass", "data/belay.db"];
    const { at, run } = stage(Object.fromEntries(names.map((it) => [it, "hush"])));
    const { gaps, output } = await run(`${command}; env`, {
      hidden: [at("data")],
      env: { API_TOKEN: "hush", COLOUR: "blue" },
    });
    expect(gaps.join("\n")).toContain(why);
    expect(output).toContain("COLOUR=blue");
    expect(output).not.toContain("hush");
  });

  test("stays exact for a tool that looks for its login to a registry, and gives it none", async () => {
    const { gaps, output } = await stage({ "home/.npmrc": "hush" }).run("cat ~/.npmrc");
    expect([gaps, output.trim()]).toEqual([[], ""]);
  });

  test("tells a program that only reads the true size of its disk", async () => {
    const { cwd, run } = stage();
    const { output, gaps } = await run(python("import os; print(os.statvfs('.').f_blocks)"));
    expect([Number(output), gaps]).toEqual([fs.statfsSync(cwd).blocks, []]);
  });

  test("is not exact for a file that another program has open", async () => {
    const { at, run } = stage();
    const file = fs.openSync(at("note"), "r");
    onTestFinished(() => fs.closeSync(file));
    expect((await run("echo > note")).gaps).toEqual([
      "Changed note, which another program has open.",
    ]);
  });

  test("is not exact for a move that would part a file from its other names", async () => {
    const { at, run } = stage();
    fs.linkSync(at("note"), at("twin"));
    expect((await run("mv note moved")).gaps).toEqual([expect.stringContaining("other names")]);
  });

  test("keeps a file that was edited in place the same file, and replaces one that was replaced", async () => {
    const { at, run } = stage({ other: "text\n" });
    const inodes = () => ["note", "other"].map((it) => fs.statSync(at(it)).ino);
    const before = inodes();
    await applyRehearsal(await run("echo new > note; sed -i s/text/new/ other"));
    expect(inodes().map((it, index) => it === before[index])).toEqual([true, false]);
    expect(["note", "other"].map((it) => fs.readFileSync(at(it), "utf8"))).toEqual([
      "new\n",
      "new\n",
    ]);
  });

  test("loses no file if Belay is killed while it moves them", async () => {
    const names = Array.from({ length: 150 }, (_, it) => String(it));
    const { cwd, at } = stage(Object.fromEntries(names.map((it) => [`old/${it}`, `text ${it}`])));
    const script = `const { rehearse, applyRehearsal } = require("./lib/platform/machines/index.ts");
      rehearse({ command: "mv old/* .", cwd: ${JSON.stringify(cwd)}, env: process.env, hidden: [] }).then(applyRehearsal)`;
    const belay = spawn(process.execPath, ["--require", "tsx/cjs", "-e", script]);
    const watcher = fs.watch(cwd, (_, name) => name === "0" && belay.kill("SIGKILL"));
    expect((await once(belay, "exit"))[1]).toBe("SIGKILL");
    watcher.close();
    const texts = [...fingerprints(cwd).keys()].map((it) => fs.readFileSync(at(it), "utf8"));
    expect(texts).toEqual(expect.arrayContaining(names.map((it) => `text ${it}`)));
  });

  test("is not exact after reading the id of a process that still runs", async () => {
    const { run } = stage({ "live.pid": `${process.pid}\n`, "dead.pid": "99999999\n" });
    const { gaps } = await run("for it in *.pid; do [ -d /proc/$(cat $it) ] || rm $it; done");
    expect(gaps).toEqual(["Opened live.pid, which names a process that a rehearsal cannot see."]);
  });

  test("keeps the time of a folder that was moved or copied", async () => {
    const { at, run } = stage({ "old/file": "" });
    fs.utimesSync(at("old"), 1e9, 1e9);
    await applyRehearsal(await run("mv old new"));
    expect(fs.statSync(at("new")).mtimeMs).toBe(1e12);
  });

  test("does not empty a file if its content could not be saved first", async () => {
    const { at, run } = stage({ a: "1", z: "2", saved: "" });
    const rehearsal = await run("cat a z >> saved; : > a; : > z");
    rehearsal.differences.find(({ path }) => path === at("saved")).after.copy = at("missing");
    expect(await applyRehearsal(rehearsal)).toMatchObject({ exitCode: 1 });
    expect(["a", "z"].map((it) => fs.readFileSync(at(it), "utf8"))).toEqual(["1", "2"]);
  });

  test("changes what the program made writable for a moment", async () => {
    const { at, run } = stage({ "d/kept": "1", "d/gone": "2" });
    execFileSync("chmod", ["-R", "a=rX", at("d")]);
    const rehearsal = await run(
      "chmod -R u+w d; echo 3 | tee d/kept d/new; rm d/gone; chmod -R a=rX d",
    );
    const { exitCode } = await applyRehearsal(rehearsal);
    const modes = ["d", "d/kept"].map((it) => fs.statSync(at(it)).mode & 0o777);
    fs.chmodSync(at("d"), 0o755);
    expect([exitCode, modes]).toEqual([0, [0o555, 0o444]]);
    expect(fs.readdirSync(at("d"))).toEqual(["kept", "new"]);
    expect(fs.readFileSync(at("d/kept"), "utf8")).toBe("3\n");
  });

  test("handles names that are not UTF-8", async () => {
    const { cwd, run } = stage();
    const name = (byte) => Buffer.concat([Buffer.from(`${cwd}/`), Buffer.of(byte)]);
    fs.writeFileSync(name(0xff), "x");
    await applyRehearsal(await run(perl('rename "\\xff", "\\xfe"')));
    expect([0xff, 0xfe].map((it) => fs.existsSync(name(it)))).toEqual([false, true]);
  });

  test.each([
    ["a file was written", (at) => fs.appendFileSync(at("d/old"), "more")],
    ["a file was added to a folder that goes", (at) => fs.writeFileSync(at("gone/more"), "")],
    ["a new name was taken", (at) => fs.writeFileSync(at("new"), "theirs")],
    [
      "a folder became a link",
      (at) => [fs.renameSync(at("d"), at("e")), fs.symlinkSync("e", at("d"))],
    ],
  ])("changes nothing if since then %s", async (_, interfere) => {
    const { cwd, at, run } = stage({ "d/old": "1", "gone/file": "2" });
    const rehearsal = await run("echo > new; rm d/old; rm -r gone");
    await new Promise((resolve) => setTimeout(resolve, 10));
    interfere(at);
    const before = fingerprints(cwd);
    expect(await applyRehearsal(rehearsal)).toMatchObject({
      ending: "not_started",
      output: expect.stringMatching(/^Nothing was changed.*has changed since the rehearsal/),
    });
    expect(fingerprints(cwd)).toEqual(before);
  });
});
