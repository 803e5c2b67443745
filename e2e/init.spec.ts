import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/fixtures";
import { runProgram, spawnBelay, startServer } from "./support/server";

const RULES =
  "# Rules\n\n- Never delete anything in `data/`.\n- Keep commits small.\n- Reloading nginx is fine.\n";

test("init explains the rules, adds what gets a yes, and installs a hook that denies @job", async ({
  folder,
}) => {
  const [cwd, HOME] = [join(folder, "shop"), join(folder, "home")];
  for (const path of [join(cwd, "data"), join(HOME, ".claude")])
    mkdirSync(path, { recursive: true });
  const init = (input = "") =>
    spawnBelay(["init"], { cwd, input, env: { HOME, PATH: "/usr/bin:/bin" } });
  expect(await init()).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no AGENTS.md"),
  });

  writeFileSync(join(cwd, "AGENTS.md"), RULES);
  writeFileSync(join(cwd, "data/orders.db"), "orders");
  const { stdout, status } = await init("y\n");
  expect(stdout).toMatch(
    /^Enforced.*\n {2}AGENTS.md:3 .*data[^]*Left to the agent:\n {2}AGENTS.md:4 {2}Keep commits small/,
  );
  expect(stdout).toContain("Claude Code: the hook is in .claude/settings.json.");
  expect([status, existsSync(join(cwd, ".codex"))]).toEqual([0, false]);
  expect(readFileSync(join(cwd, "AGENTS.md"), "utf8")).toContain("- allow: reload services");

  const settings = readFileSync(join(cwd, ".claude/settings.json"), "utf8");
  await init();
  expect(readFileSync(join(cwd, ".claude/settings.json"), "utf8")).toBe(settings);
  const { command } = JSON.parse(settings).hooks.PreToolUse[0].hooks[0];
  const call = { cwd, tool_name: "Bash", tool_input: { command: "rm -r data" } };
  const answer = await runProgram("sh", ["-c", command], {
    cwd,
    env: { HOME },
    input: JSON.stringify(call),
  });
  expect(JSON.parse(answer.stdout).hookSpecificOutput.permissionDecision).toBe("deny");
});

test("init leaves the hook that a team has shared", async ({ folder }) => {
  writeFileSync(join(folder, "AGENTS.md"), "Never run `terraform destroy`.\n");
  const env = { HOME: join(folder, "home"), PATH: "/usr/bin:/bin" };
  const init = (...more) =>
    spawnBelay(["init", "--client", "claude", "--client", "opencode", ...more], {
      cwd: folder,
      env,
    });
  await init("--shared");
  const read = () => readFileSync(join(folder, ".claude/settings.json"), "utf8");
  const shared = read();
  expect((await init()).stdout).toMatch(/^(.*already has a shared hook.*on your PATH\.\n){2}/m);
  expect(read()).toBe(shared);
});

test("init says whether the server accepts the hook's key", async ({ folder }) => {
  const data = join(folder, "data");
  const made = await spawnBelay(["token", "create", "--role", "agent", "--data", data]);
  const server = await startServer(["--port", "0", "--data", data, "--no-model"]);
  writeFileSync(join(folder, "AGENTS.md"), "Never run `terraform destroy`.\n");
  const args = ["init", "--client", "claude", "--server", server.url];
  const init = async (BELAY_KEY) =>
    (await spawnBelay(args, { cwd: folder, env: { HOME: folder, BELAY_KEY } })).stdout;
  try {
    expect(await init("")).toContain("Set BELAY_KEY");
    expect(await init("belay_wrong")).toContain("cannot use its server yet. The key is missing");
    expect(await init(/belay_\w+/.exec(made.stdout)![0])).toContain("accepts BELAY_KEY");
  } finally {
    await server.stop();
  }
});

test("the denial in the README is the real one", async ({ folder }) => {
  const readme = readFileSync(join(import.meta.dirname, "../README.md"), "utf8");
  const [, rules, command, shown] =
    /\$ cat AGENTS.md\n(.*\n)\$ belay check '(.*)'\n([^`]*)```/.exec(readme);
  mkdirSync(join(folder, "data"));
  writeFileSync(join(folder, "data/orders.db"), "orders\n");
  writeFileSync(join(folder, "AGENTS.md"), rules);
  expect((await spawnBelay(["check", command], { cwd: folder })).stdout).toBe(shown);
});
