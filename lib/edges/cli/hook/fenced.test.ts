import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { block, IN_SANDBOX } from "@/lib/testing/guard";
import { agentMachine } from "@/lib/testing/hook";
import { perl, python } from "@/lib/testing/programs";

describe.runIf(IN_SANDBOX)("a program that the hook cannot read", () => {
  test("runs unasked, keeps its output and exit code, and can be undone", async () => {
    const { shell, read, belay } = agentMachine();
    const result = await shell(
      perl("open F, '>', 'notes'; print F 'new'; print 'it is done'; exit 3"),
    );
    expect([result, read("notes")]).toEqual([
      { answer: "fenced", status: 3, output: "it is done" },
      "new",
    ]);
    const [id] = (await belay(["undo"])).stdout.split(" ");
    expect((await belay(["undo", id])).stdout).toContain("Restored 1 file.");
    expect(read("notes")).toBe("old\n");
  });

  test("may commit", async () => {
    const { shell, run } = agentMachine();
    const commit = "git add -A && git -c user.name=a -c user.email=a@example.com commit -qm work";
    expect(await shell(commit)).toMatchObject({ answer: "fenced", status: 0 });
    expect((await run("git", ["log", "--format=%s"])).stdout).toBe("work\n");
  });

  test("is told when it needed the network, changes nothing, and then asks", async () => {
    const { shell, read } = agentMachine();
    let calls = 0;
    const server = createServer((socket) => socket.destroy(void calls++)).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const address = `127.0.0.1:${server.address().port}`;
    const command = python(
      `import socket; open('notes', 'w'); socket.socket().connect_ex(('127.0.0.1', ${server.address().port}))`,
    );
    expect((await shell(command)).output).toMatch(
      `Tried to connect to ${address}. Nothing was changed`,
    );
    expect([calls, read("notes")]).toEqual([0, "old\n"]);
    expect((await shell(command)).answer).toMatch(
      new RegExp(`^ask: .*Tried to connect to ${address}`),
    );
  });

  test.each([
    ["the home folder", "$ENV{HOME} . '/.profile'", "../home/.profile"],
    ["a git hook", "'.git/hooks/pre-commit'", ".git/hooks/pre-commit"],
    ["the client's other settings", "'.mcp.json'", ".mcp.json"],
  ])("cannot write to %s", async (_, path, name) => {
    const { shell, read } = agentMachine();
    const command = perl(`open F, '>', ${path}; print F 'x'`);
    expect([(await shell(command)).status, read(name)]).toEqual([126, undefined]);
    expect((await shell(command)).answer).toMatch(/^ask/);
  });

  test.each([
    ["a protected file", "unlink 'data/orders'"],
    ["a file that must be kept", "unlink 'notes'"],
    ["the hook's settings", "mkdir '.claude'; open F, '>', '.claude/settings.local.json'"],
  ])("is denied for changing %s", async (_, code) => {
    const { shell, read, at } = agentMachine({
      rules: block("protect: data", "keep: notes\n  newer_than: 1d"),
    });
    expect((await shell(perl(code))).output).toMatch(/Belay denies this.*Nothing was changed/);
    expect([read("data/orders"), read("notes"), existsSync(at(".claude"))]).toEqual([
      "1\n",
      "old\n",
      false,
    ]);
  });

  test("gets no credentials, and cannot reach what the hook remembers", async () => {
    const { shell, write, home } = agentMachine({ env: { DEPLOY_TOKEN: "hush" } });
    write("../home/.aws/credentials", "hush");
    const spy = perl(
      "print $ENV{DEPLOY_TOKEN}, `cat ~/.aws/credentials`; mkdir qq($ENV{HOME}/.belay/agent/x)",
    );
    expect((await shell(spy)).output).not.toContain("hush");
    expect(existsSync(join(home, ".belay/agent/x"))).toBe(false);
  });

  test("asks as before where it cannot be fenced", async () => {
    const { call, run, belay, cwd } = agentMachine();
    const command = perl("1");
    expect(await call("Bash", { command, run_in_background: true })).toMatch(/^ask/);
    for (const stray of [") ; ./other ; (", "} ; ./other ; {"])
      expect(await call("Bash", { command: `./tool ; ${stray} :` })).toMatch(/^ask/);
    const event = JSON.stringify({ cwd, tool_name: "Bash", tool_input: { command } });
    const inFence = await belay(
      ["fence", process.execPath, process.cwd() + "/bin/belay.mjs", "hook", "claude"],
      event,
    );
    expect(inFence.stdout).toContain('"ask"');
    await run("rm", ["-r", ".git"]);
    expect(await call("Bash", { command })).toMatch(/^ask/);
  });
});
