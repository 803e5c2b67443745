import { expect, test, vi } from "vitest";
import { choosePlanner } from "@/lib/agents/planner";
import { openBelay } from "@/lib/testing/belay";

vi.mock("@/lib/agents/planner/choose");

test("any planner can drive a run, and the guard checks what it proposes", async () => {
  const commands = ["ls var", "rm -rf var/db"];
  vi.mocked(choosePlanner).mockReturnValue({
    async next(_, { task, history }) {
      const command = commands[history.length];
      if (command) return { kind: "command", command, reason: task, citedRules: [] };
      return { kind: "finish", report: history.map(({ outcome }) => outcome).join(", ") };
    },
  });
  const belay = await openBelay();

  expect(await belay.ended(await belay.task("tidy up"))).toMatchObject({
    report: "looked, refused",
    steps: [{ status: "succeeded", reason: "tidy up" }, { status: "denied" }],
  });
  expect(belay.ollama.requests).toEqual([]);
});
