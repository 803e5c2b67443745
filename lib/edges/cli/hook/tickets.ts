// A command that is to run fenced gets the line `belay hook run TICKET; exit` before it. That takes the ticket
// away if all went well, and otherwise notes on it what the command needs. The same command then asks.
import { existsSync, rmSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { HOUR_MS, sha256 } from "@/lib/base";
import type { Policy } from "@/lib/engine/guard";
import { parseShell } from "@/lib/engine/shell";
import { commandOf } from "../command-line";
import type { ToolCall } from "./input";
import { readState, statePath, writeState } from "./state";

export interface Ticket {
  command: string;
  policy: Policy;
  callId: string;
  /** Under this name its undo copy is kept. */
  copyId: string;
  issuedMs: number;
  /** What it turned out to need, as sentences. */
  needs?: string[];
  /** A person has since been asked about the command. */
  wasAsked?: boolean;
}

const TICKET_AND_COMMAND = /^([\da-f]{12})[\da-f]{12}; exit\n(.*)$/s;
const TOOLS = ["bwrap", "strace"];
const SYSTEM_FOLDERS = ["/usr/bin", "/usr/local/bin"];

export function ticketPath(name: string): string {
  return statePath("tickets", `${basename(name)}.json`);
}

function nameOf({ sessionId, cwd, label }: ToolCall): string {
  return digestOf(label) + digestOf(JSON.stringify([sessionId, cwd]));
}

function digestOf(text: string): string {
  return sha256(text).slice(0, 12);
}

function runner(): string {
  return commandOf([process.execPath, process.argv[1] ?? "", "hook", "run"]);
}

/** Its presence says that a fence could not be built here lately. */
export function noFencePath(): string {
  return statePath("no-fence.json");
}

/** From a look that starts no program. A fence that then fails to start says so itself. */
export function mayFence(): boolean {
  const folders = [...SYSTEM_FOLDERS, ...(process.env.PATH ?? "").split(delimiter)];
  const failure = readState<{ atMs: number }>(noFencePath());
  return (
    process.platform === "linux" &&
    TOOLS.every((name) => folders.some((folder) => existsSync(join(folder, name)))) &&
    Date.now() - (failure?.atMs ?? 0) > HOUR_MS
  );
}

/** What an earlier try at the same command turned out to need, if it did not come off. */
export function findNeeds(call: ToolCall): string[] | undefined {
  const ticket = readState<Ticket>(ticketPath(nameOf(call)));
  if (!ticket?.needs || Date.now() - ticket.issuedMs > HOUR_MS) return undefined;
  writeState(ticketPath(nameOf(call)), { ...ticket, wasAsked: true });
  return ticket.needs;
}

/**
 * Returns the command to run in its place, unless the ticket cannot be stored. The shell never gets as
 * far as the original, but the client still sees it there, and holds its user's own bans against it.
 */
export function issueTicket(call: ToolCall, policy: Policy): string | undefined {
  const [name, command] = [nameOf(call), call.label];
  // A stray bracket could close whatever the client wraps a command in, and run on outside it.
  if (parseShell(command).error) return undefined;
  const ticket: Ticket = {
    command,
    policy,
    callId: call.id,
    copyId: copyIdOf(call),
    issuedMs: Date.now(),
  };
  return writeState(ticketPath(name), ticket) ? `${runner()} ${name}; exit\n${command}` : undefined;
}

/** For after the call has run. */
export function closeTicket(call: ToolCall): void {
  const path = ticketPath(nameOf(call));
  const ticket = readState<Ticket>(path);
  // A person has let it run, so next time it gets a new chance in the fence.
  if (ticket?.wasAsked) rmSync(path, { force: true });
  // It could not even write to its ticket, as inside a client's own sandbox.
  else if (ticket?.callId === call.id && !ticket.needs)
    writeState(path, { ...ticket, needs: ["Belay's fence could not start."] });
}

/** Some clients report the rewritten command afterwards, and a model may copy it. */
export function originalOf(command: string): string {
  const start = `${runner()} `;
  const [, digest, original] =
    (command.startsWith(start) && TICKET_AND_COMMAND.exec(command.slice(start.length))) || [];
  return original !== undefined && digest === digestOf(original) ? original : command;
}

export function copyIdOf({ sessionId, id }: ToolCall): string {
  return sha256(JSON.stringify([sessionId, id])).slice(0, 8);
}
