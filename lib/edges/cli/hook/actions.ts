// What each of the clients' tools does, from its name and input. No two clients use one name differently.
import { homedir } from "node:os";
import { resolve } from "node:path";
import { BelayError, fieldsOf } from "@/lib/base";
import type { FileUse } from "@/lib/engine/guard";
import { isSecretPath } from "@/lib/engine/shell";
import { commandOf } from "../command-line";
import type { Client } from "./clients";
import { readPatch } from "./patch";
import { originalOf } from "./tickets";

/** A use of a file, with what is known of the text that it writes. */
export type Edit = FileUse & {
  /** The new text, from the old. */
  apply?(before: string): string;
  /** Or the lines of a patch, each after its sign. */
  patch?: string[];
};

export type Action =
  /** `runsOn`: the client follows its output while it runs, as for a server or a watcher. */
  | { tool: "shell"; command: string; isPowerShell: boolean; runsOn: boolean }
  | { tool: "edit" | "read"; uses: Edit[] }
  /** Cursor does not say which server it is. */
  | { tool: "mcp"; server: string | null; name: string };

/** Its own tools have no underscore in their names, but for these. */
const OPENCODE_MCP = /^(?!plan_|\w+_mcp_resource)([^_]+)_(.+)$/s;

type Fields = Record<string, unknown>;

/** Undefined for a tool that touches no file and runs nothing, such as a list of tasks. */
export function readAction(client: Client, event: Fields, cwd: string): Action | undefined {
  const tool = String(event.tool_name);
  const input = withUsualNames(fieldsOf(event.tool_input));
  const text = (field: string, from: Fields = input): string => {
    const value = from[field];
    if (typeof value === "string") return value;
    throw new BelayError("invalid", `The hook's input has no tool_input.${field}.`);
  };
  const at = (path: string): string => resolve(cwd, path.replace(/^~(?=\/|$)/, homedir()));
  const replacing = (edits: Fields[]): Action => {
    const apply = (before: string): string => edits.reduce(replaceIn, before);
    return { tool: "edit", uses: [{ does: "write", path: at(text("file_path")), apply }] };
  };

  switch (tool) {
    case "Write":
    case "write":
    case "write_file": {
      const content = text("content");
      const does = content.trim() === "" ? "empty" : "write";
      return { tool: "edit", uses: [{ does, path: at(text("file_path")), apply: () => content }] };
    }
    case "Edit":
    case "edit":
    case "replace":
      return replacing([input]);
    case "MultiEdit":
      return replacing([input.edits].flat().map(fieldsOf));
    case "NotebookEdit": {
      const source = input.edit_mode === "delete" ? [] : text("new_source").split("\n");
      const patch = source.map((line) => `+${line}`);
      return { tool: "edit", uses: [{ does: "write", path: at(text("notebook_path")), patch }] };
    }
    case "apply_patch":
      return { tool: "edit", uses: readPatch(text("command"), at) };
    case "Delete":
      return { tool: "edit", uses: [{ does: "delete", path: at(text("file_path")) }] };
    case "Read":
    case "read":
    case "read_file":
      return { tool: "read", uses: [{ does: "read", path: at(text("file_path")) }] };
    case "Grep":
    case "grep":
    case "grep_search": {
      const folder = input.path || input.dir_path || input.file_path || ".";
      // A filter such as `**/.env*` aims the search at a secret file.
      const filter = String(input.glob ?? input.include_pattern ?? input.include ?? "");
      const aim = `${String(folder)}/${filter.replace(/\*+\/|\*/g, "")}`;
      const isAimed = filter !== "" && !filter.startsWith("!") && isSecretPath(at(aim));
      return searching(isAimed ? [folder, aim] : [folder], at);
    }
    case "read_many_files":
      return searching([input.include].flat(), at);
    default:
      return readMcp(client, tool, fieldsOf(event.mcp_context)) ?? readShell(client, tool, input);
  }
}

/** OpenCode spells them its own way. */
function withUsualNames(input: Fields): Fields {
  const { filePath, oldString, newString, replaceAll, patchText } = input;
  const usual = { file_path: filePath, old_string: oldString, new_string: newString };
  return { ...usual, replace_all: replaceAll, command: patchText, ...input };
}

function replaceIn(before: string, edit: Fields): string {
  const [old, fresh] = [String(edit.old_string ?? ""), String(edit.new_string ?? "")];
  const isAll = old !== "" && (edit.replace_all === true || edit.allow_multiple === true);
  return isAll ? before.split(old).join(fresh) : before.replace(old, () => fresh);
}

/** A glob counts as a search of the folder that it starts from. */
function searching(patterns: unknown[], at: (path: string) => string): Action {
  const paths = patterns.map((it) => at(String(it).replace(/[^/]*[*?{].*/s, "")));
  return { tool: "read", uses: paths.map((path) => ({ does: "search", path })) };
}

function readMcp(
  client: Client,
  tool: string,
  { server_name, tool_name }: Fields,
): Action | undefined {
  if (typeof server_name === "string")
    return { tool: "mcp", server: server_name, name: String(tool_name) };
  if (tool.startsWith("MCP:"))
    return { tool: "mcp", server: null, name: tool.slice("MCP:".length) };
  const [, server, name] =
    (client.name === "opencode" && OPENCODE_MCP.exec(tool)) ||
    (/^mcp__(.+?)__(.+)$/s.exec(tool) ?? /^mcp_([^_]+)_(.+)$/s.exec(tool) ?? []);
  return server && name ? { tool: "mcp", server, name } : undefined;
}

function readShell(client: Client, tool: string, input: Fields): Action | undefined {
  // A shell under another name is still checked. Monitor may watch a socket, and run no command.
  const mayRun = client.shellTools.includes(tool) || /bash|shell|pwsh/i.test(tool);
  const isUsual = tool === client.shellTools[0];
  if (!isUsual && !(mayRun && input.command !== undefined)) return undefined;

  const words: unknown[] = [input.command].flat();
  if (words.length === 0 || !words.every((word) => typeof word === "string"))
    throw new BelayError("invalid", "The hook's input has no tool_input.command.");
  const isInBackground = input.run_in_background === true || input.is_background === true;
  return {
    tool: "shell",
    command: originalOf(commandOf(words)),
    isPowerShell: /powershell|pwsh/i.test(tool),
    runsOn: !isUsual || isInBackground || typeof input.command !== "string",
  };
}
