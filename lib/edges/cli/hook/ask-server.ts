import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { BelayError, sha256 } from "@/lib/base";
import { digestSurroundings } from "@/lib/engine/guard";
import {
  type HookAnswer,
  type HookRequest,
  MOST_FILES_SENT,
  MOST_REASONS_SENT,
} from "@/lib/operations/hooks";
import { quoteRules } from "@/lib/policy/assessment";
import { agentFacts } from "../local-rules";
import { Remote } from "../remote";
import type { Client } from "./clients";
import type { Answer, Checked } from "./hook";
import type { ToolCall } from "./input";

/** While Belay is paused, an approved command's run is ready and still may not go. */
const PAUSED_MS = 1000;

interface Asking {
  client: Client;
  call: ToolCall;
  check(): Promise<Checked>;
  deadlineMs: number;
}

/** Checks again after each wait, so that an approval is held against the disk as it is then. */
export async function askServer(address: string, asking: Asking): Promise<Answer> {
  const { client, call, check, deadlineMs } = asking;
  const remote = new Remote(address);
  const where = { client: client.title, machine: hostname(), cwd: call.cwd, command: call.command };
  for (;;) {
    const body: HookRequest = {
      ...where,
      tool: "shell",
      places: [],
      ...(await toReport(await check(), call.cwd)),
    };
    const { decision, reason, runId } = await remote.post<HookAnswer>("/hooks", body);
    if (decision === "allow") return { decision: "pass", reason };
    if (decision === "approved" || decision === "deny") return { decision, reason };
    if (decision !== "wait") throw new BelayError("unavailable", "The server gave no decision.");

    const askedAt = Date.now();
    const run = await remote.follow(runId, ({ status }) => status !== "waiting", deadlineMs);
    if (run.status === "waiting" || askedAt > deadlineMs) {
      const next = "Run exactly the same command again to go on waiting. Do not work around it.";
      return { decision: "deny", reason: `Still waiting, at ${run.url}. ${reason} ${next}` };
    }
    await sleep(Math.max(0, askedAt + PAUSED_MS - Date.now()));
  }
}

async function toReport(
  { assessment: whole, rules }: Checked,
  cwd: string,
): Promise<Pick<HookRequest, "ruleVersion" | "assessment">> {
  // Only undo needs this, and it can be long.
  const { structure, ...assessment } = whole;
  const files = assessment.affected.toSorted((a, b) => b.bytes - a.bytes);
  const isAll = files.length <= MOST_FILES_SENT;
  // Where some go unsent, a change to the set of all must still undo an approval.
  const names = isAll ? [] : files.map(({ change, path, inode }) => `${change} ${inode} ${path}`);
  const { reasons } = rules ? quoteRules(assessment, rules) : assessment;
  return {
    ruleVersion: sha256(JSON.stringify(rules?.documents ?? [])),
    assessment: {
      ...assessment,
      reasons: reasons.slice(0, MOST_REASONS_SENT),
      affected: files.slice(0, MOST_FILES_SENT),
      affectedCount: files.length,
      inputsDigest: sha256(JSON.stringify([assessment.inputsDigest, names.sort()])),
      surroundings:
        assessment.verdict === "ask"
          ? await digestSurroundings(assessment, { cwd, facts: agentFacts })
          : undefined,
    },
  };
}
