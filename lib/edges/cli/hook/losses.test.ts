import { describe, expect, test } from "vitest";
import { IN_SANDBOX } from "@/lib/testing/guard";
import { agentMachine } from "@/lib/testing/hook";
import { perl } from "@/lib/testing/programs";

describe.runIf(IN_SANDBOX)("work in the workspace", () => {
  const edit = (old_string) => ["Edit", { file_path: "notes", old_string, new_string: "" }];
  const patch = (text) => ["apply_patch", { command: `*** Begin Patch\n${text}\n*** End Patch` }];

  test.each([
    ["ask", edit("one\ntwo")],
    ["pass", edit("one\n")],
    ["ask", patch("*** Add File: notes")],
    ["pass", patch("*** Add File: __init__.py")],
    ["pass", patch("*** Add File: notes\n+new")],
    ["ask", patch("*** Update File: notes\n@@\n-one\n-two")],
    ["pass", patch("*** Update File: notes\n@@\n-one")],
  ])("an edit asks only if it empties a file: %s for %j", async (way, [tool, input]) => {
    const { call, write } = agentMachine();
    write("notes", "one\ntwo\n");
    expect((await call(tool, input)).split(":")[0]).toBe(way);
  });

  test("an overwrite that cannot be fenced can still be undone", async () => {
    const { call, run, belay, read } = agentMachine();
    const command = "sort notes > notes";
    expect(await call("Bash", { command, run_in_background: true })).toBe("pass");
    const [id] = (await belay(["undo"])).stdout.split(" ");
    await run("bash", ["-c", command]);
    const event = { session_id: "s1", tool_use_id: "u1", hook_event_name: "PostToolUse" };
    await belay(
      ["hook", "claude"],
      JSON.stringify({ ...event, tool_name: "Bash", tool_input: { command } }),
    );
    await belay(["undo", id]);
    expect(read("notes")).toBe("old\n");
  });

  test("an overwrite that is too large to copy asks", async () => {
    const { call, run } = agentMachine();
    await run("truncate", ["-s", "2G", "dump"]);
    expect(await call("Bash", { command: "sort notes > dump", run_in_background: true })).toMatch(
      /^ask: .*Overwrites dump.*could not be undone.*It destroys over 1 GB/,
    );
  });

  test("a command that is run again under the same id keeps its earlier copy", async () => {
    const { run, belay, cwd } = agentMachine();
    const tool_input = { command: "sed -i s/o/oo/ notes" };
    const event = JSON.stringify({
      session_id: "s1",
      cwd,
      tool_name: "run_shell_command",
      tool_input,
    });
    for (let round = 0; round < 2; round++) {
      const { stdout } = await belay(["hook", "gemini"], event);
      await run("bash", ["-c", JSON.parse(stdout).hookSpecificOutput.tool_input.command]);
    }
    expect((await belay(["undo"])).stdout).toMatch(/1 file, 4 B.*\n.*1 file, 5 B/);
  });

  test("a fenced program cannot delete git's history", async () => {
    const { run, shell } = agentMachine();
    await run("git", ["add", "notes"]);
    expect((await shell(perl("unlink glob '.git/objects/*/*'"))).status).toBe(126);
    expect((await run("git", ["show", ":notes"])).stdout).toBe("old\n");
  });

  test("a copy's note holds no secret of its command", async () => {
    const { call, belay } = agentMachine();
    await call("Bash", { command: "./load --password=hunter2hunter2; rm notes" });
    const { stdout } = await belay(["undo"]);
    expect([stdout.includes("rm notes"), stdout.includes("hunter2")]).toEqual([true, false]);
  });
});
