import { formatList, MINUTE_MS } from "@/lib/base";
import { HIGH_RISK } from "@/lib/engine/guard";
import { requesterOf } from "@/lib/operations/runs";
import type { Approval, Tx } from "@/lib/platform/db";
import { readAssessment } from "@/lib/policy/assessment";
import { type Message, notify } from "@/lib/team/notifications";
import { describeConsequences } from "./consequences";
import { groupsOf, listGroups } from "./groups";

const LONGEST_NOTICE_MS = 60 * MINUTE_MS;

/** Queues the request and its one reminder. */
export async function notifyOfApproval(tx: Tx, approval: Approval): Promise<void> {
  const { id: approvalId, risk, expiresAt } = approval;
  const assessment = await readAssessment(tx, approval.assessmentDigest);
  const { summary, fence } = assessment;
  const { command, runId, run } = await tx.step.findUniqueOrThrow({
    where: { id: approval.stepId },
    include: { run: { include: { host: true, requester: true, hookCall: true } } },
  });
  const [host, requester] = [run.host.name, requesterOf(run).name];
  const where = run.hookCall ? `${run.hookCall.client} on ${run.hookCall.machine}` : `Host ${host}`;
  const facts = `${where} · ${risk >= HIGH_RISK ? "High risk" : "Risk"} ${risk} · Asked by ${requester}`;
  const groups = groupsOf(approval) ?? [];
  const deciders = groups.length > 0 ? [`To be decided by ${formatList(groups)}.`] : [];
  const known = [facts, ...deciders, ...describeConsequences(assessment)];
  const deadline = `${expiresAt.toISOString().slice(0, 16).replace("T", " ")} UTC`;

  const request: Message = {
    type: "approval.requested",
    summary,
    command,
    details: [...known, `Needs approval by ${deadline}.`],
    path: `/runs/${runId}#approval-${approvalId}`,
    data: {
      ...{ approvalId, runId, host, risk, requester, expiresAt: expiresAt.toISOString() },
      ...(fence?.isOn === false && { unfenced: fence.notes.join(" ") }),
    },
  };
  const reminder: Message = {
    ...request,
    type: "approval.reminder",
    details: [...known, `Reminder: this is still waiting, and expires at ${deadline}.`],
  };
  const subject = { kind: "approval", id: approvalId } as const;
  for (const channelId of await channelsOf(tx, groups)) {
    await notify(tx, request, { subject, channelId });
    await notify(tx, reminder, { subject, channelId, at: reminderTime(approval) });
  }
}

/** Undefined stands for every channel, which is how a group with none of its own is reached. */
async function channelsOf(tx: Tx, names: string[]): Promise<(number | undefined)[]> {
  const own = (await listGroups(tx, names)).flatMap(({ channel }) => channel?.id ?? []);
  return own.length > 0 && own.length === names.length ? [...new Set(own)] : [undefined];
}

/** When a quarter of the time is left, but at most an hour before the request expires. */
function reminderTime({ createdAt, expiresAt }: Approval): Date {
  const quarter = (expiresAt.getTime() - createdAt.getTime()) / 4;
  return new Date(expiresAt.getTime() - Math.min(quarter, LONGEST_NOTICE_MS));
}
