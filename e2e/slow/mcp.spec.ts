import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { signedAs } from "../support/agents";
import { expect, test } from "../support/fixtures";
import { BIN } from "../support/server";
import { approve, visit } from "../support/steps";

async function connect(env) {
  const client = new Client({ name: "test", version: "1" });
  const args = [BIN, "mcp"];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env }));
  const call = (name, input, signal?) => client.callTool({ name, arguments: input }, { signal });
  return { client, call };
}

test("an MCP client reads a long output whole, in pages", async ({ belay, page }) => {
  const { client, call } = await connect(signedAs(belay, "agent"));
  const asked = call("run_command", { command: "touch home/new; seq 20000" });
  await visit(page, "/approvals");
  await approve(page);
  let text = "";
  for (let result = await asked; ;) {
    const [note, part] = result.content;
    expect(Buffer.byteLength(note.text + part.text)).toBeLessThan(25_000);
    text += part.text;
    const cursor = /cursor "(.+)"/.exec(note.text)?.[1];
    if (!cursor) break;
    result = await call("get_more", { cursor });
  }
  const lines = Array.from({ length: 20_000 }, (_, index) => `${index + 1}\n`);
  expect(JSON.parse(text).steps[0].output).toBe(lines.join(""));
  await client.close();
});

test("an MCP call that is cancelled, or whose client leaves, withdraws its run", async ({
  belay,
  page,
}) => {
  const { client, call } = await connect(signedAs(belay, "agent"));
  const command = "mkdir home/new";
  const start = async () =>
    (await call("run_command", { command, waitSeconds: 0 })).structuredContent;
  await visit(page, "/approvals");
  const card = page.getByRole("article");

  for (const way of ["run_command", "get_result", "leaving"]) {
    const cancel = new AbortController();
    const waiting =
      way === "get_result"
        ? call(way, { runId: (await start()).id }, cancel.signal)
        : call("run_command", { command }, cancel.signal);
    const failed = expect(waiting).rejects.toThrow();
    await expect(card).toContainText(command);
    if (way === "leaving") await client.close();
    else cancel.abort();
    await failed;
    await expect(card, way).toBeHidden();
  }
});
