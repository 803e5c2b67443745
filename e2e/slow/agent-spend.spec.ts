import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { formatDollars } from "@/lib/team/spend/money";
import { AGENT_PROGRAMS } from "@/lib/testing/agent-clis";
import { cost, otlpBatch, tokens } from "@/lib/testing/otlp";
import { makeProject, signedAs } from "../support/agents";
import { expect, test } from "../support/fixtures";
import { startAgentModel } from "../support/scripted-agent-model";
import { runProgram, spawnBelay } from "../support/server";
import { visit } from "../support/steps";

const EXPORTS = {
  deltas: {},
  "running totals in gzip": {
    OTEL_EXPORTER_OTLP_METRICS_TEMPORALITY_PREFERENCE: "cumulative",
    OTEL_EXPORTER_OTLP_METRICS_COMPRESSION: "gzip",
  },
};

for (const [form, exported] of Object.entries(EXPORTS)) {
  test(`the real claude, set up as the Spend page says, reports its spend as ${form}`, async ({
    belay,
    folder,
    page,
  }) => {
    test.skip(!process.env.BELAY_TEST_SANDBOX, "An agent's commands run only in bubblewrap.");
    test.setTimeout(240_000);
    const cwd = makeProject(folder);
    const { BELAY_URL, BELAY_KEY } = signedAs(belay, "agent");
    await spawnBelay(["hook", "install", "claude", "--server", BELAY_URL], { cwd });
    await visit(page, "/spend");
    const settings = await page
      .getByRole("group", { name: "Settings for Claude Code" })
      .innerText();
    mkdirSync(join(folder, ".claude"));
    writeFileSync(join(folder, ".claude/settings.json"), settings.replace("AGENT_KEY", BELAY_KEY));

    async function runClaude(...more) {
      const model = await startAgentModel(["sleep 2"]);
      const args = ["-p", "Wait.", "--allowedTools", "Bash", "--output-format", "json", ...more];
      const env = {
        ...exported,
        HOME: folder,
        BELAY_KEY,
        ANTHROPIC_BASE_URL: model.url,
        ANTHROPIC_API_KEY: "none",
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        OTEL_METRIC_EXPORT_INTERVAL: "500",
        OTEL_RESOURCE_ATTRIBUTES: "user.name=Ada",
      };
      const { stdout } = await runProgram(AGENT_PROGRAMS.claude, args, { cwd, env });
      await model.close();
      return JSON.parse(stdout);
    }
    const { session_id, total_cost_usd, modelUsage } = await runClaude();
    await runClaude("--resume", session_id);

    // Two runs of two calls, each of one token in and one out.
    const figures = [formatDollars(Math.round(2 * total_cost_usd * 1e9)), "4", "4", "–", "–"];
    const names = { person: "Ada", model: Object.keys(modelUsage)[0], session: session_id };
    for (const [by, name] of Object.entries(names)) {
      const row = page.getByRole("table", { name: `Agents by ${by}` }).getByRole("row", { name });
      await expect(row.getByRole("cell")).toHaveText(figures);
    }
    await page.getByRole("link", { name: session_id }).click();
    await expect(page).toHaveURL(/\/agents\/\d+$/);
  });
}

test("agents' spend fits a phone, is accessible, and shows names as text", async ({
  belay,
  page,
}) => {
  await visit(page, "/spend");
  await page.screenshot({ path: test.info().outputPath("empty.png"), fullPage: true });
  const people = ["ada@example.com", "bo@example.com", `<img src=x>${"long".repeat(60)}`];
  const metrics = people.flatMap((email, index) => {
    const attributes = {
      "user.email": email,
      "session.id": crypto.randomUUID(),
      model: index ? "claude-sonnet-5-6" : "claude-opus-5-6",
    };
    const counts = { input: 81_200, output: 412_077, cacheRead: 93_120_455, cacheCreation: 2e6 };
    return [
      cost(1234.5 / 30 ** index, { attributes }),
      ...Object.entries(counts).map(([type, count]) => tokens(type, count, attributes)),
    ];
  });
  const { BELAY_URL, BELAY_KEY } = signedAs(belay, "agent");
  await fetch(`${BELAY_URL}/otlp/v1/metrics`, {
    method: "POST",
    headers: { authorization: `Bearer ${BELAY_KEY}`, "content-type": "application/json" },
    body: otlpBatch(metrics),
  });
  await expect(page.getByRole("table", { name: "Agents by person" })).toContainText("<img src=x>");

  const looks = [
    [1280, "light"],
    [1280, "dark"],
    [375, "light"],
  ] as const;
  for (const [width, colorScheme] of looks) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    await visit(page, "/spend");
    await page.screenshot({
      path: test.info().outputPath(`${width}-${colorScheme}.png`),
      fullPage: true,
    });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
    // Only a table's tokens may need scrolling.
    const dollars = page.getByRole("columnheader", { name: "Reported" });
    for (const heading of await dollars.all()) {
      const box = await heading.boundingBox();
      expect(box.x + box.width).toBeLessThan(width);
    }
  }
});
