import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { serveLoopback } from "@/lib/testing/loopback";
import { makeProject, signedAs } from "./support/agents";
import { expect, test } from "./support/fixtures";
import { inspect } from "./support/inspect";
import { runProgram, spawnBelay } from "./support/server";
import { approve, reject, visit } from "./support/steps";

const call = (cwd, command, tool_name = "Bash", more = {}) =>
  JSON.stringify({ cwd, tool_name, tool_input: { command, ...more } });

async function hook(client, input, options = [], env = {}) {
  const { status, stdout, stderr } = await spawnBelay(["hook", client, ...options], { input, env });
  const answer = stdout && JSON.parse(stdout);
  const { permissionDecision, permissionDecisionReason } = answer.hookSpecificOutput ?? {};
  const decision =
    permissionDecision ?? answer.decision ?? (status === 0 ? "silent" : `exit ${status}`);
  return `${decision}: ${permissionDecisionReason ?? answer.reason ?? stderr}`;
}

test("alone, a hook answers from the nearest rules in each client's protocol", async ({
  folder,
}) => {
  const project = makeProject(folder);
  const gemini = (command, more = {}) =>
    hook("gemini", call(project, command, "run_shell_command", more));
  expect(await hook("claude", call(project, "ls"))).toBe("silent: ");
  expect(await hook("claude", call(project, "rm old.txt"))).toMatch(/^ask: This needs a person/);
  expect(await hook("claude", call(join(project, "data"), "rm *"))).toMatch(/^deny: .*AGENTS.md:4/);
  expect(
    await hook("claude", call(project, "mkdir .claude; echo {} > .claude/settings.json")),
  ).toMatch(/^deny/);
  expect(await hook("claude", call(project, "rm -rf $BUILD_DIR"))).toMatch(/^(ask|deny)/);
  expect(await hook("claude", call(project, "cd data && git status | head"))).toBe("silent: ");
  expect(await hook("claude", call(project, undefined, "Read", { file_path: "old.txt" }))).toBe(
    "silent: ",
  );
  const edit = { file_path: "data/orders.db", content: "x" };
  expect(await hook("claude", call(project, undefined, "Write", edit))).toMatch(/^deny/);
  expect(await hook("codex", call(project, "rm old.txt"))).toMatch(/^deny: This needs a person/);
  expect(await hook("codex", call(project, ["bash", "-lc", "rm -r data"]))).toMatch(
    /^deny: Belay denies/,
  );
  expect(await gemini("rm old.txt")).toMatch(/^deny: This needs a person.*Ask the user/);
  expect(await hook("claude", call(project, "rm -r data", "Monitor"))).toMatch(/^deny/);
  expect(await hook("claude", call(project, undefined, "Monitor", { ws: {} }))).toBe("silent: ");
  expect(await hook("claude", call(project, "ls", "PowerShell"))).toMatch(/^ask: .*PowerShell/);
  expect(await hook("claude", call(project, "rm -r data", "PowerShell"))).toMatch(/^deny/);
  expect(await hook("claude", call(project, "rm $OLD"), [], { OLD: "data/orders.db" })).toMatch(
    /^deny/,
  );
  const moved = { CLAUDE_CONFIG_DIR: project };
  expect(await hook("claude", call(project, "echo > settings.json"), [], moved)).toMatch(/^deny/);
  expect(await gemini("rm orders.db", { dir_path: "data" })).toMatch(/^deny/);
});

test("Cursor gets its own kind of entry, and an answer even where Belay has no opinion", async ({
  folder,
}) => {
  const cwd = makeProject(folder);
  for (const wait of ["1", "2"])
    await spawnBelay(["hook", "install", "cursor", "--wait", wait], { cwd });
  const { version, hooks } = parse(readFileSync(join(cwd, ".cursor/hooks.json"), "utf8"));
  expect([version, hooks.preToolUse]).toMatchObject([1, [{ failClosed: true, timeout: 42 }]]);
  const answer = async (tool_name, tool_input) => {
    const input = JSON.stringify({ workspace_roots: [cwd], tool_name, tool_input });
    return JSON.parse(
      (await runProgram("sh", ["-c", hooks.preToolUse[0].command], { input })).stdout,
    );
  };
  expect(await answer("Shell", { command: "ls", cwd: "" })).toEqual({});
  expect(await answer("Shell", { command: "rm *", cwd: "data" })).toMatchObject({
    permission: "deny",
  });
  expect(await answer("Delete", { file_path: "data/orders.db" })).toMatchObject({
    permission: "deny",
  });
});

test("any failure blocks the command", async ({ folder }) => {
  const project = makeProject(folder);
  const read = call(project, "ls");
  const stranger = await serveLoopback((_, response) => response.end("{}"));
  const withServer = (command) =>
    hook("claude", call(project, command), ["--server", stranger.url], {
      BELAY_KEY: "key",
      HOME: folder,
    });
  expect(await withServer("rm old.txt")).toMatch(/^deny: .*Only the team.*no decision/);
  await stranger.close();
  expect(await withServer("rm old.txt")).toMatch(/^deny: .*Only the team.*does not answer/);
  expect(await withServer("df -h")).toBe("silent: ");
  expect(await hook("claude", read, ["--server", stranger.url])).toMatch(/^exit 2: .*BELAY_KEY/);
  expect(await hook("claude", "")).toMatch(/^exit 2: .*not JSON/);
  expect(await hook("claude", call(project, undefined))).toMatch(
    /^exit 2: .*no tool_input.command/,
  );
  expect(await hook("claude", read, ["--rules", "absent.md"])).toMatch(/^exit 2: .*absent.md/);
  expect(await hook("claude", read, ["--unknown"])).toMatch(/^exit 2/);
  expect(await hook("other", read)).toMatch(/^exit 2: .*not a client/);
});

test("installing keeps what the settings hold, and adds the hook once", async ({ folder }) => {
  const cwd = makeProject(folder);
  const file = join(cwd, ".gemini/settings.json");
  mkdirSync(join(cwd, ".gemini"));
  const own = { matcher: "write_file", hooks: [{ type: "command", command: "lint" }] };
  writeFileSync(
    file,
    `\ufeff{\r\n\t// Ours\r\n\t"hooks": {"BeforeTool": [${JSON.stringify(own)}]}\r\n}`,
  );
  const install = (...options) => spawnBelay(["hook", "install", "gemini", ...options], { cwd });
  await install();
  await install("--wait", "60");

  const text = readFileSync(file, "utf8");
  expect(text).toMatch(/^\ufeff\{\r\n\t\/\/ Ours\r\n/);
  const groups = parse(text.slice(1)).hooks.BeforeTool;
  expect(groups).toMatchObject([
    own,
    {
      matcher: expect.stringMatching(/^run_shell_command\|write_file/),
      hooks: [{ timeout: 100_000 }],
    },
  ]);
  const [{ command }] = groups[1].hooks;
  const input = call(folder, "rm -r my*/data", "run_shell_command");
  expect((await runProgram("sh", ["-c", command], { input })).stdout).toContain(
    '"decision":"deny"',
  );
  expect((await runProgram("sh", ["-c", `/moved${command}`], { input })).status).toBe(2);

  await install("--shared");
  const { BeforeTool, AfterTool } = parse(readFileSync(file, "utf8").slice(1)).hooks;
  expect([BeforeTool[1], ...AfterTool].map(({ hooks }) => hooks[0].command)).toEqual([
    "belay hook gemini --wait 270 || exit 2",
    "belay hook gemini --wait 270",
  ]);

  for (const broken of ['{"hooks": {\n', '{"hooks": []}']) {
    writeFileSync(file, broken);
    expect(await install()).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("Nothing was changed"),
    });
    expect(readFileSync(file, "utf8")).toBe(broken);
  }
});

test("installing again widens an old matcher, wherever the settings were moved", async ({
  folder,
}) => {
  const install = async (client, env, file) => {
    await spawnBelay(["hook", "install", client, "--global"], { cwd: folder, env });
    return parse(readFileSync(join(folder, file), "utf8")).hooks;
  };
  const [old, lint] = [{ command: "/old/belay.mjs hook claude" }, { command: "lint" }];
  const updated = {
    matcher: expect.stringMatching(/^Bash\|Monitor\|PowerShell\|Write.*mcp__/),
    hooks: [{ onFailure: "block" }],
  };
  for (const others of [[], [lint]]) {
    const hooks = { PreToolUse: [{ matcher: "Bash", hooks: [old, ...others] }] };
    writeFileSync(join(folder, "settings.json"), JSON.stringify({ hooks }));
    const { PreToolUse } = await install("claude", { CLAUDE_CONFIG_DIR: folder }, "settings.json");
    expect(PreToolUse).toMatchObject([
      ...others.map((it) => ({ matcher: "Bash", hooks: [it] })),
      updated,
    ]);
  }
  expect(await install("codex", { CODEX_HOME: folder }, "hooks.json")).toMatchObject({
    PreToolUse: [{ hooks: [{ onFailure: "block" }] }],
  });
  const gemini = await install("gemini", { GEMINI_CLI_HOME: folder }, ".gemini/settings.json");
  expect(gemini.BeforeTool).toHaveLength(1);
});

test("with a server, a hook waits for the browser, and a retry gets a late answer", async ({
  belay,
  folder,
  page,
}) => {
  const project = makeProject(folder);
  const env = { ...signedAs(belay, "agent"), HOME: folder };
  const ask = (command, wait = "60") =>
    hook("claude", call(project, command), ["--wait", wait], env);
  expect(await ask("rm -r data")).toMatch(/^deny: Belay denies/);
  await visit(page, "/runs/1");
  await expect(page.getByRole("heading", { name: "A command from Claude Code" })).toBeVisible();
  await expect(page.getByText("- protect: data")).toBeVisible();
  await inspect(page, "hook-denied");

  await visit(page, "/approvals");
  const rejected = ask("rm old.txt");
  await expect(page.getByText("from Claude Code on")).toBeVisible();
  await inspect(page, "hook-approval");
  await reject(page, "Still needed");
  expect(await rejected).toBe("deny: First Admin rejected it: Still needed");

  expect(await ask("rm old.txt", "0")).toMatch(/^deny: Still waiting, at .*\/runs\/3\b/);
  await visit(page, "/runs/3");
  await approve(page);
  await expect(page.getByText("when Claude Code next asks")).toBeVisible();
  expect(await ask("rm old.txt", "0")).toMatch(
    /^allow: Approved in Belay by First Admin. `belay undo/,
  );
  await expect(page.getByRole("article").getByText("Released")).toBeVisible();
  await inspect(page, "hook-released");
  expect(existsSync(join(project, "old.txt"))).toBe(true);
  expect(await ask("rm old.txt", "0")).toMatch(/^deny: Still waiting/);

  mkdirSync(join(folder, ".kube"));
  const use = (name) => writeFileSync(join(folder, ".kube/config"), `current-context: ${name}`);
  use("trial");
  await ask("kubectl delete pod till", "0");
  await visit(page, "/runs/5");
  await approve(page);
  await expect(page.getByText("when Claude Code next asks")).toBeVisible();
  use("live");
  expect(await ask("kubectl delete pod till", "0")).toMatch(
    /^deny: Still waiting.*context changed/,
  );
  await expect(page.getByText("Deletes pod till in context live").first()).toBeVisible();
  await inspect(page, "hook-context");
});
