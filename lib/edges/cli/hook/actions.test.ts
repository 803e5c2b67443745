import { expect, test } from "vitest";
import { getClient } from "./clients";
import { toToolCall } from "./input";

const actionOf = (tool_name, tool_input, more = {}) =>
  toToolCall(getClient("claude"), { tool_name, tool_input, cwd: "/", ...more })?.action;

test.each([
  ["Write", { file_path: "a", content: "x" }, [["write", "/a"]]],
  ["write_file", { file_path: "/a", content: "\n" }, [["empty", "/a"]]],
  ["NotebookEdit", { notebook_path: "/n.ipynb", edit_mode: "delete" }, [["write", "/n.ipynb"]]],
  ["Read", { file_path: "/b/../a" }, [["read", "/a"]]],
  ["Grep", { pattern: "x" }, [["search", "/"]]],
  ["Grep", { pattern: "x", glob: "*.ts" }, [["search", "/"]]],
  [
    "Grep",
    { pattern: "x", glob: "**/.env*" },
    [
      ["search", "/"],
      ["search", "/.env"],
    ],
  ],
  [
    "read_many_files",
    { include: ["src/**/*.ts", ".env"] },
    [
      ["search", "/src"],
      ["search", "/.env"],
    ],
  ],
  [
    "apply_patch",
    {
      command:
        "*** Begin Patch\r\n*** Update File: a\r\n*** Move to: b\r\n@@\r\n-x\r\n  *** Delete File: c d\r\n*** End Patch",
    },
    [
      ["write", "/a"],
      ["move", "/a"],
      ["delete", "/c d"],
    ],
  ],
])("%s is read as what it does to files", (tool, input, expected) => {
  expect(actionOf(tool, input).uses.map(({ does, path }) => [does, path])).toEqual(expected);
});

test("a replacement is made as it is written", () => {
  const edit = (more) =>
    actionOf("Edit", { file_path: "/a", old_string: "x", new_string: "$&$&", ...more }).uses[0];
  expect([edit({}).apply("xx"), edit({ replace_all: true }).apply("xx")]).toEqual([
    "$&$&x",
    "$&$&$&$&",
  ]);
});

test("an MCP tool has one name in every client", () => {
  const expected = { tool: "mcp", server: "my_forge", name: "get_issue" };
  expect(actionOf("mcp__my_forge__get_issue", {})).toEqual(expected);
  const mcp_context = { server_name: "my_forge", tool_name: "get_issue" };
  expect(actionOf("mcp_my_forge_get_issue", {}, { mcp_context })).toEqual(expected);
});

test("an edit that names no file is refused, and a tool that touches none is left alone", () => {
  expect(() => actionOf("Write", { content: "x" })).toThrow("no tool_input.file_path");
  expect(() => actionOf("apply_patch", { command: "hello" })).toThrow("names no file");
  expect(actionOf("TodoWrite", {})).toBeUndefined();
});
