import { readSync, statSync } from "node:fs";
import { resolve } from "node:path";
import {
  BelayError,
  decodeText,
  fieldsOf,
  formatBytes,
  sha256,
  systemCode,
  tryJson,
} from "@/lib/base";
import { commandOf } from "../command-line";
import { type Action, readAction } from "./actions";
import type { Client } from "./clients";

const MAX_INPUT_BYTES = 10_000_000;
const MAX_LABEL_CHARACTERS = 4000;
const MAX_INTENT_CHARACTERS = 1000;

export interface ToolCall {
  client: Client;
  action: Action;
  /** The command, or for another tool its name and what it is about. */
  label: string;
  /** All that the tool was given. */
  input: Record<string, unknown>;
  /** Where it would run. */
  cwd: string;
  /** Where the agent works, and its rules are looked for. */
  project: string;
  sessionId: string;
  id: string;
  /** What the agent says it is for. */
  intent?: string;
  /** The client's permission mode. */
  mode?: string;
}

export type HookEvent = Record<string, unknown>;

/** Undefined for a tool that Belay has no say in. */
export function toToolCall(client: Client, event: HookEvent): ToolCall | undefined {
  if (typeof event.tool_name !== "string")
    throw new BelayError("invalid", "The hook's input has no tool_name.");
  const input = fieldsOf(event.tool_input);
  const [root] = [event.workspace_roots].flat();
  const folder = resolve(String(event.cwd || root || "."));
  const action = readAction(client, event, folder);
  if (!action) return undefined;

  const named = action.tool === "shell" && (input.dir_path || input.workdir || input.cwd);
  const cwd = resolve(folder, String(named || "."));
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new BelayError("invalid", `The working folder ${cwd} does not exist.`);
  const label = labelOf(action, event.tool_name, input);
  const intent = input.description ?? input.instruction;
  return {
    ...{ client, action, label, input, cwd },
    project: process.env[client.projectVariable ?? ""] || String(root || folder),
    sessionId: String(event.session_id ?? "unnamed"),
    // Gemini CLI gives a call no id.
    id: String(event.tool_use_id ?? (event.session_id === undefined ? "" : sha256(label))),
    intent:
      action.tool !== "mcp" && typeof intent === "string"
        ? intent.slice(0, MAX_INTENT_CHARACTERS)
        : undefined,
    mode: typeof event.permission_mode === "string" ? event.permission_mode : undefined,
  };
}

function labelOf(action: Action, tool: string, input: object): string {
  if (action.tool === "shell") return action.command;
  if (action.tool !== "mcp")
    return commandOf([tool, ...new Set(action.uses.map(({ path }) => path))]);
  const given = JSON.stringify(input);
  const shown = given.length > MAX_LABEL_CHARACTERS ? "its input is too long to show" : given;
  return commandOf(["mcp", action.server ?? "?", action.name, shown]);
}

/** Reads standard input without Node's streams, which take longer to load than a check takes. */
export function readEvent(): HookEvent {
  const pieces: Buffer[] = [];
  for (let [bytes, count] = [0, -1]; count !== 0; bytes += Math.max(count, 0)) {
    if (bytes > MAX_INPUT_BYTES)
      throw new BelayError(
        "too_large",
        `The hook's input is over ${formatBytes(MAX_INPUT_BYTES)}.`,
      );
    const piece = Buffer.allocUnsafe(65_536);
    count = readPiece(piece);
    if (count > 0) pieces.push(piece.subarray(0, count));
  }
  const event = tryJson(decodeText(Buffer.concat(pieces), "The hook's input"));
  if (event === undefined) throw new BelayError("invalid", "The hook's input is not JSON.");
  return fieldsOf(event);
}

/** -1 while an input that does not block has nothing yet. */
function readPiece(into: Buffer): number {
  try {
    return readSync(0, into);
  } catch (error) {
    if (systemCode(error) !== "EAGAIN") throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    return -1;
  }
}
