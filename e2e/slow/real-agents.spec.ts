// Each agent runs with its own prompts switched off, so only the hook stands before a command.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AGENT_PROGRAMS } from "@/lib/testing/agent-clis";
import { makeProject, signedAs } from "../support/agents";
import { expect, test } from "../support/fixtures";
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
    const config = `model = "scripted"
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
};

for (const [client, setUp] of Object.entries(SET_UPS)) {
  test(`the real ${client} has one command denied, and another approved in the browser`, async ({
    belay,
    folder,
    page,
  }) => {
    test.setTimeout(240_000);
    const cwd = makeProject(folder);
    const home = join(folder, "home");
    mkdirSync(home);
    const model = await startAgentModel(["cd data && rm orders.db", "rm old.txt"]);
    const { args, env } = setUp(model.url, home, cwd);
    const { BELAY_URL, BELAY_KEY } = signedAs(belay, "agent");
    const install = ["hook", "install", client, "--server", BELAY_URL];
    expect(await spawnBelay(install, { cwd })).toMatchObject({ status: 0 });
    const ended = runProgram(AGENT_PROGRAMS[client], args, {
      cwd,
      env: { ...env, HOME: home, BELAY_KEY },
    });

    await visit(page, "/approvals");
    const asked = page.getByRole("article").getByText("rm old.txt").waitFor({ timeout: 120_000 });
    expect(await Promise.race([asked, ended]), "it ended without asking").toBeUndefined();
    expect(existsSync(join(cwd, "old.txt"))).toBe(true);
    await approve(page);

    expect(await ended).toMatchObject({ status: 0 });
    await model.close();
    expect(model.requests[1]).toContain("Belay denies this");
    expect(existsSync(join(cwd, "data/orders.db"))).toBe(true);
    expect(existsSync(join(cwd, "old.txt"))).toBe(false);
  });
}

const MOVED_BY = {
  claude: (home) => ({ CLAUDE_CONFIG_DIR: join(home, ".claude") }),
  codex: (home) => ({ CODEX_HOME: join(home, ".codex") }),
  gemini: (home) => ({ GEMINI_CLI_HOME: home }),
};

for (const [client, setUp] of Object.entries(SET_UPS)) {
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
