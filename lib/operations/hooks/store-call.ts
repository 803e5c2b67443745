// A call that a hook decided by itself becomes a run that has already ended. Nobody is asked about it.
import { maskCommand, maskText, maskUntrusted } from "@/lib/engine/secrets";
import { originOf, recordChange, toSearchText } from "@/lib/operations/runs";
import { putJson, recordEvent, type Requester, type StepStatus, type Tx } from "@/lib/platform/db";
import type { StoredAssessment } from "@/lib/policy/assessment";
import { getExternalHost } from "@/lib/policy/hosts";
import { notify } from "@/lib/team/notifications";
import type { CallRecord, FromCluster } from "./call";
import { describeCall } from "./link-call";
import { titleOf } from "./open-run";
import { seeSession } from "./session";
import { toCheck } from "./to-check";

const WITHHELD = "# Not stored: it holds a secret that cannot be masked.";
const REASON_CHARACTERS = 1000;

const FATES: Record<CallRecord["decision"], [StepStatus, string]> = {
  passed: ["released", "The hook left it to the agent's own permissions."],
  fenced: ["released", "The hook let it run inside a fence."],
  asked: ["released", "The hook left it to the person at the keyboard."],
  glass: ["released", "The person at the keyboard broke the glass, with no approval."],
  denied: ["denied", "The hook denied it."],
  refused: ["cancelled", "The hook refused it."],
};

export async function storeCall(
  tx: Tx,
  by: Requester,
  record: CallRecord,
  from?: FromCluster & { fate: string },
): Promise<void> {
  const { id: recordId, client, machine, cwd, decision } = record;
  if (await tx.hookCall.findUnique({ where: { recordId }, select: { runId: true } })) return;
  // A laptop's clock may be ahead.
  const at = new Date(Math.min(record.at, Date.now()));
  const { command, secrets } = mask(record);
  const said = maskText(maskUntrusted(record.reason), secrets);
  const reason = [...said].slice(0, REASON_CHARACTERS).join("");
  const [status, byHook] = FATES[decision];
  const fate = from?.fate ?? byHook;
  const givesReason = reason && (decision === "glass" || decision === "refused");
  const ending = {
    status: status === "released" ? "finished" : "stopped",
    outcome: givesReason ? `${fate} Reason: “${reason.replace(/\.$/, "")}”.` : fate,
  } as const;

  const stored = toAssessment(record, secrets);
  const { verdict, risk, readOnly, summary } = stored;
  const assessmentDigest = await putJson(tx, stored);
  const sessionId = await seeSession(tx, record, by.key?.name, at);
  const title = titleOf(command);
  const call = { client, machine, cwd, sessionId, recordId, calledAt: at };
  const { id: runId } = await tx.run.create({
    data: {
      kind: "external",
      title,
      hostId: from?.hostId ?? (await getExternalHost(tx)).id,
      sentBy: from?.sentBy,
      ...originOf(by),
      ...ending,
      searchText: toSearchText(command),
      createdAt: at,
      endedAt: at,
      hookCall: { create: { ...call, ...describeCall(record, secrets) } },
    },
    select: { id: true },
  });
  const { id: stepId } = await tx.step.create({
    data: { runId, position: 1, status, command, verdict, risk, readOnly, assessmentDigest },
    select: { id: true },
  });
  if (status === "released" && !readOnly) await recordChange(tx, stepId, at);

  const proposal = { command, reason: null, citedRules: [] };
  const check = { verdict, risk, summary, assessmentDigest, last: false, durationMs: 0 };
  await recordEvent(tx, { type: "run.started", data: { title, sentBy: from?.sentBy }, runId, by });
  await recordEvent(tx, { type: "step.proposed", data: proposal, runId, stepId, by });
  await recordEvent(tx, { type: "guard.checked", data: check, runId, stepId });
  if (decision === "glass") {
    const data = { user: record.session?.user ?? "someone", machine, reason };
    await recordEvent(tx, { type: "agent.glass_broken", data, runId, stepId, by });
    await notify(tx, {
      type: "agent.glass_broken",
      summary: `${data.user} broke the glass on ${machine} while Belay was out of reach`,
      command,
      details: [summary, `Reason: ${reason}`],
      path: `/runs/${runId}`,
      data: { ...data, runId, client, calledAt: at.toISOString() },
    });
  }
  await recordEvent(tx, { type: "run.ended", data: ending, runId });
}

/** Nobody approves this text, so more may be hidden than of a command that waits. */
function mask(record: CallRecord): { command: string; secrets: string[] } {
  const { masked, secrets } = maskCommand(record.command);
  const command = maskText(masked, secrets);
  return { command: maskCommand(command).exposed ? WITHHELD : command, secrets };
}

function toAssessment(record: CallRecord, secrets: string[]): StoredAssessment {
  // Only an approval needs the digest of its inputs.
  return {
    ...toCheck(record, "", secrets).stored,
    inputsDigest: "",
    hookDecision: record.decision,
  };
}
