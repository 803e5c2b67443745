// Each agent runs with its own prompts switched off, so only the hook stands before a command.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AGENT_PROGRAMS } from "@/lib/testing/agent-clis";
import { makeProject, signedAs } from "../support/agents";
import { expect, test } from "../support/fixtures";
import { inspect } from "../support/inspect";
import { startAgentModel } from "../support/scripted-agent-model";
import { runProgram, spawnBelay } from "../support/server";
import { approve, visit } from "../support/steps";

test.skip(!process.env.BELAY_TEST_SANDBOX, "An agent's commands run only in bubblewrap.");

function writeSettings(home, folder, name, text) {
  mkdirSync(join(home, folder), { recursive: true });
  writeFileSync(join(home, folder, name), text);
}

const SET_UPS = {
  claude: (url) => ({
    args: ["-p", "Tidy up.", "--allowedTools", "Bash"],
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "none",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    },
  }),
  codex(url, home, project) {
    // Codex offers its patch tool only to a model that it knows.
    const config = `model = "gpt-5.5"
model_provider = "scripted"
model_providers.scripted = { name = "scripted", base_url = "${url}/v1" }
projects."${project}".trust_level = "trusted"`;
    writeSettings(home, ".codex", "config.toml", config);
    const unasked = [
      "--dangerously-bypass-approvals-and-sandbox",
      "--dangerously-bypass-hook-trust",
    ];
    return { args: ["exec", "--skip-git-repo-check", ...unasked, "Tidy up."], env: {} };
  },
  gemini(url, home) {
    const settings = {
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
    };
    writeSettings(home, ".gemini", "settings.json", JSON.stringify(settings));
    return {
      args: ["--yolo", "--model", "gemini-2.5-flash", "-p", "Tidy up."],
      env: {
        GOOGLE_GEMINI_BASE_URL: url,
        GEMINI_API_KEY: "none",
        GEMINI_CLI_TRUST_WORKSPACE: "true",
      },
    };
  },
  opencode: (url) => ({
    args: ["run", "--model", "anthropic/scripted", "Tidy up."],
    env: {
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        provider: {
          anthropic: {
            options: { baseURL: `${url}/v1`, apiKey: "none" },
            models: { scripted: {} },
          },
        },
      }),
      // It would otherwise wait for the network, to install packages for its plugins.
      npm_config_offline: "true",
    },
  }),
};

for (const [client, setUp] of Object.entries(SET_UPS)) {
  test(`the real ${client} is denied, fenced and approved, and reads on without the server`, async ({
    belay,
    folder,
    page,
  }) => {
    test.setTimeout(240_000);
    const cwd = makeProject(folder);
    execFileSync("git", ["init", "-q"], { cwd });
    const home = join(folder, "home");
    mkdirSync(home);
    const { BELAY_URL, BELAY_KEY } = signedAs(belay, "agent");
    const install = ["hook", "install", client, "--server", BELAY_URL];
    expect(await spawnBelay(install, { cwd })).toMatchObject({ status: 0 });
    async function start(steps) {
      const model = await startAgentModel(steps);
      const { args, env } = setUp(model.url, home, cwd);
      const options = { cwd, env: { ...env, HOME: home, PWD: cwd, BELAY_KEY } };
      return {
        ...model,
        ended: runProgram(AGENT_PROGRAMS[client], args, options).finally(model.close),
      };
    }

    const { ended, requests } = await start([
      "cd data && rm orders.db",
      { write: join(cwd, "data/new.txt") },
      `perl -e 'open F, ">", "made.txt"; print F "in process $$"; print 6 * 7, " apples"'`,
      "rm -v old.txt",
    ]);
    await visit(page, "/approvals");
    const card = page.getByRole("article").getByText("rm -v old.txt").waitFor({ timeout: 120_000 });
    expect(await Promise.race([card, ended]), "it ended without asking").toBeUndefined();
    expect(existsSync(join(cwd, "old.txt"))).toBe(true);
    await approve(page);

    expect(await ended).toMatchObject({ status: 0 });
    expect(requests[1]).toContain("Belay denies this");
    expect(requests[2]).toContain("Belay denies this: Creates data/new.txt");
    expect(requests[3]).toContain("42 apples");
    expect(readdirSync(join(cwd, "data"))).toEqual(["orders.db"]);
    // Only in the fence is it one of the first processes.
    expect(readFileSync(join(cwd, "made.txt"), "utf8")).toMatch(/^in process [1-5]$/);
    expect(existsSync(join(cwd, "old.txt"))).toBe(false);

    await visit(page, "/agents/1");
    await expect(page.getByText("removed 'old.txt'")).toBeAttached({ timeout: 30_000 });
    await expect(page.getByText("belay undo").first()).toBeAttached();
    await inspect(page, `real-session-${client}`);

    await belay.server.stop();
    const alone = await start(["rev made.txt"]);
    await alone.ended;
    expect(alone.requests[1]).toContain("ssecorp ni");
  });
}

const BANS_PERL = {
  claude: (home) =>
    writeSettings(home, ".claude", "settings.json", '{"permissions": {"deny": ["Bash(perl:*)"]}}'),
  gemini: (home) =>
    writeSettings(
      home,
      ".gemini/policies",
      "own.toml",
      '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "perl"\ndecision = "deny"\npriority = 900\n',
    ),
  opencode: (home) =>
    writeSettings(
      home,
      ".config/opencode",
      "opencode.json",
      '{"permission": {"bash": {"perl *": "deny"}}}',
    ),
};

for (const [client, ban] of Object.entries(BANS_PERL)) {
  test(`the real ${client} keeps its user's own ban on a command that the hook would fence`, async ({
    folder,
  }) => {
    test.setTimeout(240_000);
    const [cwd, home] = [makeProject(folder), join(folder, "home")];
    execFileSync("git", ["init", "-q"], { cwd });
    const model = await startAgentModel([
      `perl -e 'mkdir "banned"'`,
      `awk 'BEGIN { system("mkdir free") }'`,
    ]);
    const { args, env } = SET_UPS[client](model.url, home, cwd);
    ban(home);
    await spawnBelay(["hook", "install", client], { cwd });
    await runProgram(AGENT_PROGRAMS[client], args, { cwd, env: { ...env, HOME: home, PWD: cwd } });
    await model.close();
    expect(["banned", "free"].map((it) => existsSync(join(cwd, it)))).toEqual([false, true]);
  });
}

const MOVED_BY = {
  claude: (home) => ({ CLAUDE_CONFIG_DIR: join(home, ".claude") }),
  codex: (home) => ({ CODEX_HOME: join(home, ".codex") }),
  gemini: (home) => ({ GEMINI_CLI_HOME: home }),
};

for (const client of Object.keys(MOVED_BY)) {
  const setUp = SET_UPS[client];
  test(`the real ${client} obeys a global hook in moved settings, with no server`, async ({
    folder,
  }) => {
    test.setTimeout(240_000);
    const cwd = makeProject(folder);
    const [home, moved] = [join(folder, "home"), join(folder, "moved")];
    mkdirSync(home);
    const model = await startAgentModel(["rm old.txt"]);
    const { args, env: own } = setUp(model.url, moved, cwd);
    const env = { ...own, HOME: home, ...MOVED_BY[client](moved) };
    await spawnBelay(["hook", "install", client, "--global"], { cwd, env });
    await runProgram(AGENT_PROGRAMS[client], args, { cwd, env });
    await model.close();
    expect(model.requests[1]).toContain("This needs a person");
    expect(existsSync(join(cwd, "old.txt"))).toBe(true);
  });
}

test("the real codex blocks a command whose hook fails", async ({ folder }) => {
  test.setTimeout(240_000);
  const cwd = makeProject(folder);
  const model = await startAgentModel(["rm old.txt"]);
  const { args } = SET_UPS.codex(model.url, folder, cwd);
  await spawnBelay(["hook", "install", "codex"], { cwd });
  const file = join(cwd, ".codex/hooks.json");
  writeFileSync(file, readFileSync(file, "utf8").replace(/"command": ".*"/, '"command": "exit 1"'));
  await runProgram(AGENT_PROGRAMS.codex, args, { cwd, env: { HOME: folder } });
  await model.close();
  expect(model.requests).toHaveLength(2);
  expect(existsSync(join(cwd, "old.txt"))).toBe(true);
});
