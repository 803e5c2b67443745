import { writeSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { BelayError, messageOf } from "@/lib/base";
import { type Assessment, explain } from "@/lib/engine/guard";
import { folderOf, MAIN_FILES, type RuleSet } from "@/lib/engine/rules";
import { checkHere, findRules } from "../local-rules";
import { printOnce } from "../print-once";
import { findServer } from "../remote";
import { askServer } from "./ask-server";
import { type Client, type Decision, getClient, userFolderOf } from "./clients";
import { readToolCall, type ToolCall } from "./input";
import { asPowerShell } from "./powershell";

interface HookOptions {
  rules?: string;
  server?: string;
  wait: string;
}

export interface Answer {
  decision: Decision;
  reason: string;
}

export interface Checked {
  assessment: Assessment;
  rules: RuleSet | undefined;
}

/** The one exit code that every client takes for a block. */
const BLOCK = 2;
const LONGEST_WAIT_SECONDS = 3600;
/** Beyond the wait, for the last check and the last request. */
export const GRACE_SECONDS = 12;

/** `belay hook CLIENT`. */
export async function hook(name: string, options: HookOptions): Promise<void> {
  process.on("uncaughtException", block);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
    process.on(signal, () => block("It was stopped."));
  try {
    const client = getClient(name);
    const waitMs = readWait(options.wait) * 1000;
    const deadlineMs = performance.timeOrigin + waitMs;
    const timer = setTimeout(() => block("It took too long."), waitMs + GRACE_SECONDS * 1000);
    const call = await readToolCall(client);
    const answer = call && (await decide(client, call, options, deadlineMs));
    const output =
      answer && answer.decision !== "pass" && client.answer(answer.decision, answer.reason);
    if (output) printOnce(JSON.stringify(output));
    clearTimeout(timer);
  } catch (error) {
    block(error);
  }
}

async function decide(
  client: Client,
  call: ToolCall,
  options: HookOptions,
  deadlineMs: number,
): Promise<Answer> {
  const { command, cwd, project } = call;
  async function check(): Promise<Checked> {
    const rules = await findRules(options.rules, project);
    const own = listOwnFiles(client, [project, rules ? folderOf(rules) : project]);
    const found = await checkHere(command, cwd, rules, own);
    return { rules, assessment: call.isPowerShell ? asPowerShell(found) : found };
  }

  const server = findServer(options.server);
  if (server) return askServer(server, { client, call, check, deadlineMs });
  const { assessment } = await check();
  const { verdict } = assessment;
  return { decision: verdict === "allow" ? "pass" : verdict, reason: explain(assessment) };
}

/** A command that could change these could take the hook away, or put other rules in front. */
function listOwnFiles(client: Client, projects: string[]): string[] {
  const settings = [client.settingsFile, ...client.otherSettings];
  const folders = [homedir(), ...projects].map((folder) => join(folder, client.folder));
  return [
    ...[userFolderOf(client), ...folders].flatMap((it) => settings.map((file) => join(it, file))),
    ...projects.flatMap((folder) => MAIN_FILES.map((file) => join(folder, file))),
  ];
}

export function readWait(text: string): number {
  if (/^\d+$/.test(text.trim()) && Number(text) <= LONGEST_WAIT_SECONDS) return Number(text);
  throw new BelayError("invalid", `--wait must be from 0 to ${LONGEST_WAIT_SECONDS} seconds.`);
}

function block(cause: unknown): never {
  try {
    writeSync(2, `Belay could not check this command, so it is blocked. ${messageOf(cause)}\n`);
  } finally {
    process.exit(BLOCK);
  }
}
