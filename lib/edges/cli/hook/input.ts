import { statSync } from "node:fs";
import { resolve } from "node:path";
import { BelayError, decodeText, fieldsOf, formatBytes, tryJson } from "@/lib/base";
import { commandOf } from "../check";
import type { Client } from "./clients";

const MAX_INPUT_BYTES = 10_000_000;

export interface ToolCall {
  command: string;
  /** Where the command would run. */
  cwd: string;
  /** Where the agent works, and its rules are looked for. */
  project: string;
  isPowerShell: boolean;
}

/** What the client asks about. Undefined for a tool that is not its shell. */
export async function readToolCall(client: Client): Promise<ToolCall | undefined> {
  const { tool_name: tool, tool_input: input, cwd: given } = await readInput();
  if (typeof tool !== "string")
    throw new BelayError("invalid", "The hook's input has no tool_name.");
  const { command, dir_path } = fieldsOf(input);
  // A shell under another name is still checked. Monitor may watch a socket, and run no command.
  const mayRun = client.shellTools.includes(tool) || /bash|shell|pwsh/i.test(tool);
  const isShell = tool === client.shellTools[0] || (mayRun && command !== undefined);
  if (!isShell) return undefined;

  const words: unknown[] = [command].flat();
  if (words.length === 0 || !words.every((word) => typeof word === "string"))
    throw new BelayError("invalid", "The hook's input has no tool_input.command.");
  const folder = resolve(String(given ?? "."));
  const cwd = resolve(folder, String(dir_path ?? "."));
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new BelayError("invalid", `The working folder ${cwd} does not exist.`);
  const project = process.env[client.projectVariable ?? ""] || folder;
  return { command: commandOf(words), cwd, project, isPowerShell: /powershell|pwsh/i.test(tool) };
}

async function readInput(): Promise<Record<string, unknown>> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > MAX_INPUT_BYTES)
      throw new BelayError(
        "too_large",
        `The hook's input is over ${formatBytes(MAX_INPUT_BYTES)}.`,
      );
  }
  const input = tryJson(decodeText(Buffer.concat(chunks), "The hook's input"));
  if (input === undefined) throw new BelayError("invalid", "The hook's input is not JSON.");
  return fieldsOf(input);
}
