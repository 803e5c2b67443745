import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { MASK } from "@/lib/engine/secrets";
import { describeEnding } from "@/lib/operations/runs";
import { wallsOf } from "@/lib/testing/fence";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { execute } from "./execute";
import { fenceSupportHere } from "./fence/probe";
import { MAX_OUTPUT_BYTES } from "./output";

const confinable = !(await fenceSupportHere()).obstacle;
const PATIENTLY = { timeout: 20_000 };

function scratchHost(kind) {
  const dataDir = join(scratchFolder(), "data");
  const cwd = kind === "practice" ? join(dataDir, "practice") : scratchFolder();
  mkdirSync(join(dataDir, "practice"), { recursive: true });
  const request = { host: { kind, cwd }, dataDir, timeoutMs: 20_000 };
  const run = async (command, overrides) =>
    execute({
      ...request,
      walls: await wallsOf({ ...request, ...overrides }),
      command,
      signal: new AbortController().signal,
      onOutput() {},
      ...overrides,
    });
  return { dataDir, cwd, request, run };
}

/** A sleep that can be told from all others, as process ids differ inside bubblewrap. */
function uniqueSleep() {
  const sleep = `sleep 60.${Math.floor(Math.random() * 1e9)}`;
  const isRunning = () =>
    spawnSync("ps", ["-A", "-o", "args="], { encoding: "utf8" }).stdout.split("\n").includes(sleep);
  return { sleep, isRunning };
}

describe.each(["local", "practice"])("on a %s host", (kind) => {
  it("reports output in order, the exit code and the working folder", async () => {
    const { run, cwd } = scratchHost(kind);
    expect(await run("pwd; echo two >&2; echo three >/dev/stderr; printf four; exit 3")).toEqual({
      ending: "exited",
      exitCode: 3,
      output: `${cwd}\ntwo\nthree\nfour`,
      omittedBytes: 0,
      confined: confinable,
      leftoversEnded: false,
    });
  });

  it("reports death by signal as a shell does", async () => {
    expect((await scratchHost(kind).run("kill -KILL $$")).exitCode).toBe(137);
  });

  it("offers no input, no terminal and no children to wait for", async () => {
    const { output } = await scratchHost(kind).run(
      "cat; wait; (: </dev/tty) 2>/dev/null || echo none",
    );
    expect(output).toBe("none\n");
  });

  it("kills a command that ignores the time limit", async () => {
    const { sleep, isRunning } = uniqueSleep();
    const result = await scratchHost(kind).run(`trap '' TERM; ${sleep} & ${sleep}`, {
      timeoutMs: 500,
    });
    expect(result).toMatchObject({ ending: "timed_out", exitCode: null });
    expect(result.survived).toBeUndefined();
    await expect.poll(isRunning, PATIENTLY).toBe(false);
  });

  it("streams output, and lets a cancelled command clean up", async () => {
    const controller = new AbortController();
    const onOutput = vi.fn(() => controller.abort());
    const command = "trap 'echo tidied; exit' TERM; echo ready; sleep 60 & wait";
    const result = await scratchHost(kind).run(command, { signal: controller.signal, onOutput });
    expect(onOutput.mock.calls[0]).toEqual(["ready\n"]);
    expect(result).toMatchObject({
      ending: "cancelled",
      exitCode: null,
      output: "ready\ntidied\n",
    });
  });

  it("ends what a command leaves behind", async () => {
    const { sleep, isRunning } = uniqueSleep();
    const result = await scratchHost(kind).run(`${sleep} & nohup ${sleep} >/dev/null 2>&1 &`);
    expect(result).toMatchObject({ ending: "exited", exitCode: 0 });
    await expect.poll(isRunning, PATIENTLY).toBe(false);
  });

  it.each(["sleep 60 &", "nohup sleep 60 >/dev/null 2>&1 &"])(
    "says that it ended what %j left",
    async (command) => {
      expect(await scratchHost(kind).run(command)).toMatchObject({
        exitCode: 0,
        leftoversEnded: true,
      });
    },
  );

  it("reports no leftovers of a job that was waited for", async () => {
    expect((await scratchHost(kind).run("sleep 0.1 & wait")).leftoversEnded).toBe(false);
  });

  it("ends the command when Belay is killed", async () => {
    const { sleep, isRunning } = uniqueSleep();
    const place = scratchHost(kind).request;
    const request = {
      ...place,
      walls: await wallsOf(place),
      command: `trap '' TERM; ${sleep} & ${sleep}`,
    };
    const script = `require("./lib/platform/machines/execute.ts").execute({
      ...${JSON.stringify(request)}, signal: new AbortController().signal, onOutput() {} })`;
    const belay = spawn(process.execPath, ["--require", "tsx/cjs", "-e", script], {
      stdio: "inherit",
    });
    await expect.poll(isRunning, PATIENTLY).toBe(true);
    belay.kill("SIGKILL");
    await expect.poll(isRunning, PATIENTLY).toBe(false);
  });
});

describe("execute", () => {
  it("says when a process outlives KILL, as one of root's does", async () => {
    const kill = process.kill.bind(process);
    const spy = vi.spyOn(process, "kill");
    spy.mockImplementation((pid, signal) => signal === "SIGKILL" || kill(pid, signal));
    onTestFinished(() => spy.mockRestore());
    const controller = new AbortController();
    const result = await scratchHost("local").run(
      "(trap '' TERM; echo ready; exec sleep 5 >/dev/null 2>&1) & wait",
      { signal: controller.signal, onOutput: () => controller.abort() },
    );
    expect(result).toMatchObject({ ending: "cancelled", survived: true });
    expect(
      describeEnding({ cancelAsked: true, steps: [{ result: { ...result, removed: {} } }] })
        .outcome,
    ).toMatch(/^Belay could not end a command/);
  });

  it("does not wait for a daemon that keeps the output open", async () => {
    const { ending, output } = await scratchHost("local").run("set -m; sleep 60 & echo $!");
    expect(ending).toBe("exited");
    expect(process.kill(Number.parseInt(output))).toBe(true);
  });

  it("caps a flood of output", async () => {
    const { output, omittedBytes } = await scratchHost("local").run("seq 1000000");
    expect(output).toMatch(/^1\n2\n.*left out.*\n1000000\n$/s);
    expect(Buffer.byteLength(output)).toBeLessThanOrEqual(MAX_OUTPUT_BYTES);
    expect(omittedBytes).toBeGreaterThan(6_000_000);
  });

  it("gives the command its own secret, and masks that in the output", async () => {
    const { run, cwd } = scratchHost("local");
    writeFileSync(join(cwd, "login"), 'echo "got $2" | tee seen', { mode: 0o755 });
    expect((await run("./login --password hunter2")).output).toBe(`got ${MASK}\n`);
    expect(readFileSync(join(cwd, "seen"), "utf8")).toBe("got hunter2\n");
  });

  it("reads no startup file and passes on none of Belay's variables", async () => {
    const { run, cwd } = scratchHost("local");
    writeFileSync(join(cwd, ".bashrc"), "echo startup");
    onTestFinished(() => vi.unstubAllEnvs());
    vi.stubEnv("HOME", cwd).stubEnv("BASH_ENV", join(cwd, ".bashrc")).stubEnv("BELAY_X", "x");
    expect((await run('echo "<$BELAY_X>"')).output).toBe("<>\n");
  });

  it("carries on when the listener throws", async () => {
    const onOutput = vi.fn(() => JSON.parse("{"));
    const result = await scratchHost("local").run("echo one; sleep 1; echo two", { onOutput });
    expect(onOutput).toHaveBeenCalled();
    expect(result).toMatchObject({ exitCode: 0, output: "one\ntwo\n" });
  });

  it("runs nothing once cancelled", async () => {
    const { run, cwd } = scratchHost("local");
    expect((await run("touch ran", { signal: AbortSignal.abort() })).ending).toBe("cancelled");
    expect(existsSync(join(cwd, "ran"))).toBe(false);
  });

  it("names the cause when a command cannot start", async () => {
    const { run, cwd } = scratchHost("local");
    const refusal = (cause) => ({ ending: "not_started", output: expect.stringContaining(cause) });
    const host = { kind: "local", cwd: join(cwd, "gone") };
    expect(await run("true", { host })).toMatchObject(refusal("gone cannot be opened"));
    expect(await run("echo \0")).toMatchObject(refusal("NUL"));
    expect(await run(`: ${"x".repeat(200_000)}`)).toMatchObject(refusal("longer than 128 kB"));
    onTestFinished(() => vi.unstubAllEnvs());
    vi.stubEnv("PATH", cwd);
    expect(await run("true")).toMatchObject(refusal("bash is not on PATH"));
  });
});

it.runIf(process.env.BELAY_TEST_SANDBOX)("can confine inside the test sandbox", () => {
  expect(confinable).toBe(true);
});

describe.skipIf(!confinable)("under bubblewrap", () => {
  it("changes the practice folder and nothing else", async () => {
    const { run, cwd, dataDir } = scratchHost("practice");
    const outside = join(dataDir, "..", "outside");
    writeFileSync(outside, "safe");
    symlinkSync(outside, join(cwd, "link"));
    const { output } = await run(`touch inside; echo x >link; rm ${outside}; touch ../beside`);
    expect(output.match(/Read-only file system/g)).toHaveLength(3);
    expect(readFileSync(outside, "utf8")).toBe("safe");
    expect(existsSync(join(cwd, "inside"))).toBe(true);
  });

  it("keeps the rule file as it is", async () => {
    const { run, cwd } = scratchHost("practice");
    writeFileSync(join(cwd, "AGENTS.md"), "rules");
    await run("echo x >AGENTS.md; mv AGENTS.md moved; rm -f AGENTS.md");
    expect(readFileSync(join(cwd, "AGENTS.md"), "utf8")).toBe("rules");
  });

  it("hides the rest of the data folder, also when that is named through a link", async () => {
    const { run, dataDir } = scratchHost("practice");
    const link = `${dataDir}-link`;
    symlinkSync(dataDir, link);
    writeFileSync(join(dataDir, "belay.db"), "private");
    const host = { kind: "practice", cwd: join(link, "practice") };
    expect((await run(`ls -A ${dataDir}`, { host, dataDir: link })).output).toBe("practice\n");
  });

  it("has an empty /run and no capabilities", async () => {
    const { output } = await scratchHost("practice").run(
      "ls -A /run; grep CapEff /proc/self/status",
    );
    expect(output).toMatch(/^CapEff:\s0+\n$/);
  });

  it("cannot reach a server that the local host can", async () => {
    const server = createServer().listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const connect = `: </dev/tcp/127.0.0.1/${server.address().port}`;
    expect((await scratchHost("local").run(connect)).exitCode).toBe(0);
    expect((await scratchHost("practice").run(connect)).exitCode).toBe(1);
  });
});
