import { maskUntrusted } from "@/lib/engine/secrets";
import { type Reported, reportedOf } from "@/lib/operations/runs";
import { putBulk, recordEvent, type Requester, type Tx } from "@/lib/platform/db";
import type { HookRecord } from "./call";
import { seeSession } from "./session";

type ResultRecord = Extract<HookRecord, { type: "result" }>;

/** A result of a call that Belay never heard of is dropped. */
export async function storeResult(tx: Tx, by: Requester, record: ResultRecord): Promise<void> {
  const { id: recordId, client, machine, session, callId, failed, exitCode, copy } = record;
  const found = await tx.agentSession.findFirst({
    where: { clientId: session.id, agent: { client, machine, user: session.user } },
    select: { id: true },
  });
  if (!found) return;
  const calls = await tx.hookCall.findMany({
    where: { sessionId: found.id, callId },
    select: { runId: true, result: true, run: { select: { status: true, outcome: true } } },
    orderBy: { runId: "desc" },
  });
  if (calls.some((call) => reportedOf(call)?.recordId === recordId)) return;
  // Where a client repeats its ids, a later call may still wait, or have been denied.
  const open = calls.filter(({ result }) => result === null);
  const call = open.find(({ run }) => run.status === "finished") ?? open[0];
  if (!call) return;

  const { runId, run } = call;
  const data = { failed, exitCode, outputDigest: await putBulk(tx, maskUntrusted(record.output)) };
  const result: Reported = { recordId, ...data, copy };
  await tx.hookCall.update({ where: { runId }, data: { result }, select: { runId: true } });
  if (run.outcome !== null) {
    const outcome = `${run.outcome} ${describeResult(record)}`;
    const status = failed && run.status === "finished" ? "failed" : run.status;
    await tx.run.updateMany({ where: { id: runId }, data: { status, outcome } });
  }
  const step = await tx.step.findFirstOrThrow({ where: { runId }, select: { id: true } });
  await recordEvent(tx, { type: "agent.reported", data, runId, stepId: step.id, by });
  await seeSession(tx, record, by.key?.name, new Date(Math.min(record.at, Date.now())));
}

function describeResult({ client, failed, exitCode }: ResultRecord): string {
  const code = exitCode ? `, with exit code ${exitCode}` : "";
  return `${client} reported that it ${failed ? "failed" : "succeeded"}${code}.`;
}
