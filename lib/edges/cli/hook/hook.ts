import { writeSync } from "node:fs";
import { messageOf } from "@/lib/base";
import { printOnce } from "../print-once";
import { findServer, requireKey, toOrigin } from "../remote";
import { type Client, getClient } from "./clients";
import { copyFirst } from "./copy-first";
import { decideAlone } from "./decide";
import { type HookEvent, readEvent, type ToolCall, toToolCall } from "./input";
import type { Team } from "./standing";
import { GRACE_SECONDS, readWait } from "./wait";

export interface HookOptions {
  rules?: string;
  server?: string;
  wait: string;
}

/** The one exit code that every client takes for a block. */
const BLOCK = 2;

/** `belay hook CLIENT`. */
export async function hook(name: string, options: HookOptions): Promise<void> {
  process.on("uncaughtException", block);
  try {
    const client = getClient(name);
    const waitMs = readWait(options.wait) * 1000;
    const event = readEvent();
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
      process.on(signal, () => block("It was stopped."));
    // By any client's name for it, as Cursor also runs the hooks that are set for Claude Code.
    if (/^(post|after)/i.test(String(event.hook_event_name)))
      return await afterTool(client, event, options);

    const timer = setTimeout(() => block("It took too long."), waitMs + GRACE_SECONDS * 1000);
    const call = toToolCall(client, event);
    const output =
      (call && (await beforeTool(call, options, Date.now() + waitMs))) ?? client.noOpinion;
    if (output) printOnce(JSON.stringify(output));
    clearTimeout(timer);
  } catch (error) {
    block(error);
  }
}

async function beforeTool(
  call: ToolCall,
  options: HookOptions,
  deadlineMs: number,
): Promise<object | undefined> {
  const { client, input } = call;
  const team = findTeam(client, options);
  const answer = await (team
    ? (await import("./decide-in-team")).decideInTeam(call, options.rules, team, deadlineMs)
    : decideAlone(call, options.rules));
  const { decision, reason, checked } = answer;
  if (decision === "pass")
    return checked.fenced ? client.rewrite({ ...input, command: checked.fenced }) : undefined;
  const mayRun = decision === "approved" || (decision === "ask" && client.canAsk);
  const copy = mayRun ? await copyFirst(call, checked.assessment) : undefined;
  return client.answer(decision, copy ? `${reason} ${copy.note}` : reason);
}

/** The tool has run, so a failure here must not look like one of its own. */
async function afterTool(client: Client, event: HookEvent, options: HookOptions): Promise<void> {
  try {
    const call = toToolCall(client, event);
    if (call) await (await import("./after")).noteResult(call, event, findTeam(client, options));
  } catch (error) {
    writeSync(2, `Belay could not note this result. ${messageOf(error)}\n`);
  }
}

function findTeam(client: Client, options: HookOptions): Team | undefined {
  const server = findServer(options.server);
  if (!server) return undefined;
  requireKey();
  return { client, origin: toOrigin(server) };
}

export function block(cause: unknown): never {
  try {
    writeSync(2, `Belay could not check this call, so it is blocked. ${messageOf(cause)}\n`);
  } finally {
    process.exit(BLOCK);
  }
}
