// What Belay tells people about, and in which words.
import { getJson } from "@/lib/db/blobs";
import type { Approval, RuleVersion } from "@/lib/db/generated/client";
import type { Tx } from "@/lib/db/store";
import { HIGH_RISK } from "@/lib/guard/types";
import type { Findings } from "@/lib/runs/findings";
import { requesterOf } from "@/lib/runs/load";
import { MINUTE_MS } from "@/lib/time";
import { type Message, notify } from "./notify";

const LONGEST_NOTICE_MS = 60 * MINUTE_MS;

/** Queues the request and its one reminder. */
export async function notifyOfApproval(tx: Tx, approval: Approval): Promise<void> {
  const { id: approvalId, risk, expiresAt } = approval;
  const { summary } = await getJson<Findings>(tx, approval.assessmentDigest);
  const { command, runId, run } = await tx.step.findUniqueOrThrow({
    where: { id: approval.stepId },
    include: { run: { include: { host: true, requester: true, hookCall: true } } },
  });
  const [host, requester] = [run.host.name, requesterOf(run).name];
  const where = run.hookCall ? `${run.hookCall.client} on ${run.hookCall.machine}` : `Host ${host}`;
  const facts = `${where} · ${risk >= HIGH_RISK ? "High risk" : "Risk"} ${risk} · Asked by ${requester}`;
  const deadline = `${expiresAt.toISOString().slice(0, 16).replace("T", " ")} UTC`;

  const request: Message = {
    type: "approval.requested",
    summary,
    command,
    details: [facts, `Needs approval by ${deadline}.`],
    path: `/runs/${runId}#approval-${approvalId}`,
    data: { approvalId, runId, host, risk, requester, expiresAt: expiresAt.toISOString() },
  };
  const reminder: Message = {
    ...request,
    type: "approval.reminder",
    details: [facts, `Reminder: this is still waiting, and expires at ${deadline}.`],
  };
  const subject = { kind: "approval", id: approvalId } as const;
  await notify(tx, request, { subject });
  await notify(tx, reminder, { subject, at: reminderTime(approval) });
}

/** With a quarter of the time left, or an hour if that is less. */
function reminderTime({ createdAt, expiresAt }: Approval): Date {
  const quarter = (expiresAt.getTime() - createdAt.getTime()) / 4;
  return new Date(expiresAt.getTime() - Math.min(quarter, LONGEST_NOTICE_MS));
}

export async function notifyOfVersion(
  tx: Tx,
  { id, hostId, number }: Pick<RuleVersion, "id" | "hostId" | "number">,
): Promise<void> {
  const { name: host } = await tx.host.findUniqueOrThrow({ where: { id: hostId } });
  const message: Message = {
    type: "rules.pending",
    summary: `Version ${number} loosens the rules of ${host}`,
    details: ["It waits for an admin."],
    path: `/rules/history/${id}`,
    data: { host, version: number },
  };
  await notify(tx, message, { subject: { kind: "rule_version", id } });
}
