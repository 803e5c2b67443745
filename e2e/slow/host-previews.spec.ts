import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { makeProject, signedAs } from "../support/agents";
import { expect, test } from "../support/fixtures";
import { inspect } from "../support/inspect";
import { runBelay, spawnBelay } from "../support/server";
import { approve, visit } from "../support/steps";

test.skip(!process.env.BELAY_TEST_SANDBOX, "It needs bubblewrap.");

const CONFIG = "port = 8080\nworkers = 2\npassword = Xk29fLq8Zr71pWm4\nlog = info\n";
const HISTORY = `git config --global user.name 'Ada Okafor'; git config --global user.email ada@example.com
  git init -q --bare -b main ../remote; git init -qb main; git remote add origin ../remote
  for it in Start 'Add the checkout page' 'Round prices to whole cents' 'Retry a payment once after a timeout'
  do git commit -q --allow-empty -m "$it"; done
  git tag v1 HEAD~2; git push -qu origin main; git reset -q HEAD~3`;
const COLLEAGUE_PUSHES =
  "git clone -q ../remote ../other; cd ../other; git commit -q --allow-empty -m Theirs; git push -q";

test("an agent's edit, kill and forced push each show what they would do", async ({
  belay,
  folder,
  page,
}) => {
  const cwd = makeProject(folder);
  const env = { ...signedAs(belay, "agent"), HOME: folder };
  const sh = (script) =>
    execFileSync("bash", ["-c", script], { cwd, env: { ...process.env, HOME: folder } });
  const card = page.getByRole("article");
  async function ask(command) {
    const input = JSON.stringify({ cwd, tool_name: "Bash", tool_input: { command } });
    const { stdout } = await spawnBelay(["hook", "claude", "--wait", "0"], { input, env });
    return JSON.parse(stdout).hookSpecificOutput;
  }
  async function open(command) {
    await visit(page, /\/runs\/\d+/.exec((await ask(command)).permissionDecisionReason)[0]);
  }

  writeFileSync(join(cwd, "app.conf"), CONFIG);
  const edit = "sed -i 's/workers = 2/workers = 8/' app.conf";
  await open(edit);
  await expect(card).toContainText("Changes 1 line in app.conf");
  await expect(card.getByRole("group", { name: "Changes in 1 text file" })).toContainText(
    "-workers = 2+workers = 8",
  );
  await expect(card).not.toContainText("Xk29");
  await inspect(page, "preview-edit");
  expect(readFileSync(join(cwd, "app.conf"), "utf8")).toBe(CONFIG);

  symlinkSync("/bin/sleep", join(folder, "shopd"));
  const daemon = spawn(join(folder, "shopd"), ["600"], { argv0: "shopd --listen :8080" });
  try {
    await once(daemon, "spawn");
    await open("pkill shopd");
    await expect(card).toContainText(`Ends shopd (pid ${daemon.pid}, running for`);
    await expect(card.getByRole("cell", { name: "shopd --listen :8080 600" })).toBeVisible();
    await inspect(page, "preview-kill");
    await approve(page);
    await expect(page.getByText("when Claude Code next asks")).toBeVisible();
    expect(await ask("pkill shopd")).toMatchObject({ permissionDecision: "allow" });
  } finally {
    daemon.kill();
  }
  // Only asked about. The pattern fits the hook too, which will have ended by then.
  await open("pkill -f 'belay.mjs (start|hook claude)'");
  await expect(card).toContainText("is Belay itself");
  await expect(card.getByRole("cell", { name: /hook claude/ })).toHaveCount(0);
  await inspect(page, "preview-kill-belay");

  sh(HISTORY);
  await open("git push --force");
  await expect(card).toContainText("Drops 3 commits from origin/main");
  await expect(
    card.getByRole("row", { name: /Round prices to whole cents Ada Okafor/ }),
  ).toBeVisible();
  await expect(card).toContainText("No other branch or tag here holds 2 of them.");
  await inspect(page, "preview-push");
  expect(runBelay(["approvals"], signedAs(belay, "viewer")).stdout).toMatch(
    /^(?=.*\+workers = 8)(?=.*Belay itself: )(?=.*origin\/main loses \w+ by Ada Okafor: Round)/s,
  );

  await approve(page);
  await expect(page.getByText("when Claude Code next asks")).toBeVisible();
  sh(COLLEAGUE_PUSHES);
  await open("git push --force");
  await expect(page.getByText("origin/main has commits that were never fetched")).toBeVisible();
  await inspect(page, "preview-push-unfetched");
});
