import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkCommand } from "@/lib/engine/guard";
import { localFacts } from "@/lib/platform/machines";
import { alertOf, webhookOf } from "@/lib/testing/alerts";
import { makeProject, signedAs } from "../support/agents";
import { expect, test } from "../support/fixtures";
import { inspect } from "../support/inspect";
import { comeAlive, press, visit } from "../support/steps";

const rules = (...lines) => `# Team\n\n\`\`\`belay\n${lines.join("\n")}\n\`\`\`\n`;

test("an agent gets the team's rules, and its session shows on its page, a card and an incident", async ({
  belay,
  page,
  request,
  folder,
}) => {
  test.setTimeout(360_000);
  const cwd = makeProject(folder);
  const headers = { authorization: `Bearer ${signedAs(belay, "agent").BELAY_KEY}` };
  const post = async (path, data) =>
    (await request.post(`${belay.server.url}/api/v1${path}`, { headers, data })).json();
  const who = { client: "Claude Code", machine: "sams-laptop" };
  const sync = (records = [], more = {}) =>
    post("/hooks/sync", { ...who, user: "sam", rulesVersion: null, records, ...more });
  const stamp = (callId) => {
    const session = { id: "s1", user: "sam", project: "/home/sam/shop" };
    return { id: randomUUID(), at: Date.now(), ...who, session, callId };
  };
  async function call(command, decision, more = {}) {
    const policy = { constraints: [], ruleFiles: [join(cwd, "AGENTS.md")] };
    const found = await checkCommand({ command, cwd, policy, facts: localFacts(process.env) });
    const assessment = { ...found, affectedCount: found.affected.length };
    const fields = { cwd, command, ruleVersion: "1", assessment, decision, reason: "" };
    return { type: "call", ...stamp(command), ...fields, ...more };
  }
  const result = (command, output, more = {}) => {
    return { type: "result", ...stamp(command), failed: false, exitCode: 0, output, ...more };
  };

  const rulesFile = join(folder, "TEAM.md");
  writeFileSync(rulesFile, rules("- protect: data"));
  await visit(page, "/settings/agents");
  await comeAlive(page.getByLabel("Rule file for the team's agents"));
  await page.getByLabel("Rule file for the team's agents").fill(rulesFile);
  await press(page, "Save rule file");
  await expect(page.getByText("Rule file saved.")).toBeVisible();
  await page.getByLabel("may break the glass").check();
  await press(page, "Save glass setting");
  await expect.poll(async () => (await sync()).mayBreakGlass).toBe(true);
  await inspect(page, "agent-settings");
  await sync([], { user: "kim", machine: "ci-7", rulesVersion: (await sync()).rulesVersion });

  await page.getByRole("link", { name: "See them under Rules" }).click();
  await expect(page.getByText("Version 1, which is in force.")).toBeVisible();
  await inspect(page, "agent-rules");
  await page.getByRole("link", { name: "Edit", exact: true }).click();
  await page.waitForURL(/rules\/edit/);
  await comeAlive(page.getByRole("textbox"));
  await page.getByRole("textbox").fill(rules("- protect: data", "- forbid: git push --force"));
  await press(page, "Save");
  await expect.poll(async () => (await sync()).rules.documents[0].text).toContain("--force");
  writeFileSync(rulesFile, rules("- forbid: git push --force"));
  await sync();
  await visit(page, "/rules/history/4");
  await expect(page.getByRole("heading", { name: "Loosens" })).toBeVisible();
  await inspect(page, "agent-version");

  await post("/alerts/alertmanager", webhookOf([alertOf("practice")]));
  const places = ["practice"];
  const copy = { id: "k3f9", files: 1, bytes: 4 };
  const records = [
    await call("ls", "passed", { places }),
    result("ls", "data\nold.txt"),
    await call("cat old.txt", "passed", { places }),
    await call("npm test", "fenced", { intent: "Run the tests" }),
    result("npm test", "1 failing: checkout total", { failed: true, exitCode: 1 }),
    await call("echo > AGENTS.md", "denied"),
    await call("git reset --hard", "asked"),
    await call("rm old.txt", "glass", { places, reason: "The disk is full and Belay is down" }),
    result("rm old.txt", "", { copy }),
  ];
  await sync(records, { rulesVersion: (await sync()).rulesVersion });
  await post("/hooks", await call("rm data/orders.db", "", { intent: "Reset the test data" }));

  await visit(page, "/approvals");
  const card = page.getByRole("article");
  await expect(card).toContainText("The agent says: “Reset the test data”");
  await expect(card).toContainText("On sams-laptop as sam");
  await expect(card.getByRole("list", { name: "last commands" })).toContainText("npm test");
  await inspect(page, "agent-card");

  await visit(page, "/agents");
  await expect(page.getByText("Version 2, current")).toBeVisible();
  await expect(page.getByText("Version 1, out of date")).toBeVisible();
  await inspect(page, "agents");
  await page.getByRole("link", { name: /Claude Code for sam/ }).click();
  await expect(page.getByText("belay undo k3f9")).toBeVisible();
  await expect(page.getByText("cat old.txt")).toBeHidden();
  await page.getByText("2 reads").click();
  await expect(page.getByRole("group", { name: "Output of run 1" })).toContainText("old.txt");
  await inspect(page, "session");
  await page.getByRole("link", { name: "Run 6" }).click();
  await expect(page.getByRole("article")).toContainText("Glass broken");
  await inspect(page, "agent-run");

  await visit(page, "/incidents/1");
  const timeline = page.getByRole("list", { name: "Timeline" });
  await expect(timeline).toContainText("rm old.txt");
  await expect(timeline).not.toContainText("npm test");
  await press(page, "Attach");
  await expect(timeline).toContainText("npm test");
  await inspect(page, "agent-incident");
  await press(page, "Detach");
  await expect(timeline).not.toContainText("npm test");
});
