import { setTimeout as sleep } from "node:timers/promises";
import { BelayError, sha256 } from "@/lib/base";
import { digestSurroundings, withoutRule } from "@/lib/engine/guard";
import { isRestriction } from "@/lib/engine/rules";
import { type HookAnswer, type HookRequest, MOST_FILES_SENT } from "@/lib/operations/hooks";
import { hasSlowPreview } from "@/lib/policy/previews";
import { agentFacts, type Compiled } from "../here";
import { Remote } from "../remote";
import type { Checked } from "./check-call";
import type { Answer } from "./decide";
import type { ToolCall } from "./input";
import { previewCall } from "./previews";
import { describeCall } from "./report";

/** While Belay is paused, an approved command's run is ready and still may not go. */
const PAUSED_MS = 1000;

interface Asking {
  call: ToolCall;
  first: Checked;
  /** Checks the call anew. `amend` may change the rules first. */
  check(amend: (rules: Compiled) => Compiled): Promise<Checked>;
  deadlineMs: number;
}

/** Checks again after each wait, so that an approval is held against the disk as it is then. */
export async function askServer(origin: string, asking: Asking): Promise<Answer> {
  const { call, check, deadlineMs } = asking;
  const remote = new Remote(origin);
  let waived: HookRequest["waived"];
  const amend = (rules: Compiled): Compiled => (waived ? without(rules, waived) : rules);
  const send = async (checked: Checked): Promise<HookAnswer> =>
    remote.post<HookAnswer>("/hooks", { ...(await toRequest(call, checked)), waived });
  // So the card is there while the previews are made.
  if (mayGoAhead(asking.first)) {
    const checked = await previewCall(call, asking.first, "later");
    const { decision, reason, waive } = await send(checked);
    if (decision === "deny" && !waive) return { decision, reason, checked };
  }
  for (let read = asking.first; ; read = await check(amend)) {
    const checked = read.previews ? read : await previewCall(call, read);
    const { decision, reason, runId, waive } = await send(checked);
    if (waive && !waived) {
      waived = waive;
      continue;
    }
    if (decision === "allow") return { decision: "pass", reason, checked };
    if (decision === "approved" || decision === "deny") return { decision, reason, checked };
    if (decision !== "wait") throw new BelayError("unavailable", "The server gave no decision.");

    const askedAt = Date.now();
    const run = await remote.follow(runId, ({ status }) => status !== "waiting", deadlineMs);
    if (run.status === "waiting" || askedAt > deadlineMs) {
      const next = "Make exactly the same call again to go on waiting. Do not work around it.";
      return {
        decision: "deny",
        reason: `Still waiting, at ${run.url}. ${reason} ${next}`,
        checked,
      };
    }
    await sleep(Math.max(0, askedAt + PAUSED_MS - Date.now()));
  }
}

function mayGoAhead({ assessment, previews }: Checked): boolean {
  const isSlow = hasSlowPreview(assessment) || assessment.cluster !== undefined;
  return assessment.verdict === "ask" && !previews && isSlow;
}

function without(rules: Compiled, { file, line }: NonNullable<HookRequest["waived"]>): Compiled {
  const at = rules.constraints.findIndex(
    (it) => isRestriction(it) && it.file === file && it.line === line,
  );
  return at === -1 ? rules : withoutRule(rules, at);
}

async function toRequest(call: ToolCall, checked: Checked): Promise<HookRequest> {
  const { assessment, rules } = checked;
  const described = describeCall(call, checked, MOST_FILES_SENT);
  const isAsking = assessment.verdict !== "deny";
  // Where some files go unsent, a change to the set of all must still undo an approval.
  const unsent = assessment.affected.length > MOST_FILES_SENT ? assessment.affected : [];
  const names = unsent.map(({ change, path, inode }) => `${change} ${inode} ${path}`);
  const place = { cwd: call.cwd, facts: agentFacts };
  return {
    ...described,
    ruleVersion: sha256(JSON.stringify(rules?.documents ?? [])),
    previews: checked.previews,
    assessment: {
      ...described.assessment,
      inputsDigest: sha256(JSON.stringify([assessment.inputsDigest, names.sort()])),
      surroundings: isAsking ? await digestSurroundings(assessment, place) : undefined,
    },
  };
}
