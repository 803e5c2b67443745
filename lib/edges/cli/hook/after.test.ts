import { expect, test, vi } from "vitest";
import { noteResult } from "./after";
import { getClient } from "./clients";
import { toToolCall } from "./input";
import { post } from "./team";

vi.mock("./team");

test("a result is masked before it is stored, also of the secrets in its command", async () => {
  const client = getClient("claude");
  const event = {
    tool_name: "Bash",
    tool_input: { command: "mysql -u app -pswordfish99 -e 'select 1'" },
    tool_response: { stdout: "tried swordfish99\npostgres://app:hunter2hunter2@db/app" },
  };
  await noteResult(toToolCall(client, event), event, { client, origin: "http://127.0.0.1" });
  const [[, { output }]] = vi.mocked(post).mock.calls;
  expect(output).toContain("tried");
  expect(output).not.toMatch(/swordfish99|hunter2/);
});
