// What other programs reach Belay through: MCP, the command line and monitoring.
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { finishes, OLD_LOGS, plans } from "@/lib/testing/answers";
import { hasMonitoring } from "@/lib/testing/monitoring";
import { makeProject, signedAs } from "../support/agents";
import { expect, test } from "../support/fixtures";
import { BIN, runBelay, runProgram, spawnBelay, startServer } from "../support/server";
import { approve } from "../support/steps";

async function connectMcp(cwd, env = {}) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [BIN, "mcp"], cwd, env }),
  );
  return {
    close: () => client.close(),
    tools: async () => (await client.listTools()).tools.map(({ name }) => name),
    call: (name, input) => client.callTool({ name, arguments: input }),
  };
}

test("alone, the MCP server gives the local rules and checks commands", async ({ folder }) => {
  const mcp = await connectMcp(makeProject(folder));
  expect(await mcp.tools()).toEqual(["get_rules", "check_command", "get_more"]);
  expect((await mcp.call("get_rules", { task: "tidy up" })).content[0].text).toContain("data");
  const { structuredContent } = await mcp.call("check_command", { command: "rm -r data" });
  expect(structuredContent).toMatchObject({ verdict: "deny", reasons: [{ line: 4 }] });
  expect(await mcp.call("get_rules", { task: "tidy up", budget: 1 })).toMatchObject({
    isError: true,
  });
  await mcp.close();
});

test("an MCP client runs a command through approval and reads the result", async ({
  belay,
  folder,
  page,
}) => {
  const mcp = await connectMcp(folder, signedAs(belay, "agent"));
  const call = async (name, input) => (await mcp.call(name, input)).structuredContent;
  expect((await mcp.call("get_rules", { task: "clean logs" })).content[0].text).toContain("var/db");
  expect(await call("check_command", { command: "rm -r var/db" })).toMatchObject({
    verdict: "deny",
  });
  const run = await call("run_command", { command: "mkdir -v home/new", waitSeconds: 0 });
  expect(run.next).toContain("get_result");
  await page.goto(run.url);
  await approve(page);
  expect(await call("get_result", { runId: run.id })).toMatchObject({
    status: "finished",
    steps: [{ exitCode: 0, output: expect.stringContaining("created directory") }],
  });
  expect(await mcp.call("get_result", { runId: 99 })).toMatchObject({ isError: true });
  expect(runBelay(["mcp"], signedAs(belay, "admin")).stderr).toContain("must be an agent key");
  await mcp.close();
});

test("a run is followed in one terminal and decided in another", async ({ belay, ollama }) => {
  const agent = { env: signedAs(belay, "agent") };
  const person = { env: signedAs(belay, "approver", "--user", "Admin@example.com") };
  const waiting = async () => (await spawnBelay(["approvals"], person)).stdout;
  ollama.script(plans(OLD_LOGS), finishes());
  const task = spawnBelay(["run", "delete old logs"], agent);
  await expect.poll(waiting).toContain("Approval 1: practice");
  expect((await spawnBelay(["approvals", "approve", "1"], agent)).stderr).toContain(
    "role is agent",
  );
  expect(
    (await spawnBelay(["approvals", "approve", "1", "--confirm", "practice"], person)).stdout,
  ).toContain("Approved.");
  expect(await task).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/\$ find var\/log[^]*finished: /),
  });

  const command = spawnBelay(["run", "--command", "touch 'home/\u001b[2K'"], agent);
  await expect.poll(waiting).toContain("home/<U+001B>[2K");
  await spawnBelay(["approvals", "reject", "2", "--reason", "Odd name"], person);
  expect(await command).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("Rejected: Odd name"),
  });
  expect(await waiting()).toBe("Nothing waits for approval.\n");
});

test("logs are JSON, and metrics pass Prometheus's own check", async ({ folder }) => {
  test.skip(!hasMonitoring(), "Prometheus is not on PATH.");
  const dataDir = join(folder, "data");
  const server = await startServer(["--port", "0", "--data", dataDir, "--no-model", "--json-logs"]);
  const env = signedAs({ server, dataDir }, "admin");
  await spawnBelay(["run", "--command", "rm -r var/db"], { env });
  const headers = { authorization: `Bearer ${env.BELAY_KEY}` };
  const input = await (await fetch(`${server.url}/metrics`, { headers })).text();
  await server.stop();

  expect(input).toContain('belay_commands{verdict="deny"} 1\n');
  expect(await runProgram("promtool", ["check", "metrics"], { input })).toMatchObject({
    status: 0,
  });
  const lines = server
    .output()
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(lines).toContainEqual(
    expect.objectContaining({
      level: "info",
      event: "guard.checked",
      runId: 1,
      command: "rm -r var/db",
    }),
  );
  expect(server.output()).not.toContain(env.BELAY_KEY);
});
