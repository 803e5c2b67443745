// Another agent's command, from its first call to its release. Each call brings fresh findings, so
// an approval is used only if it still covers what the command would do.
import { createHmac } from "node:crypto";
import { BelayError } from "@/lib/base/errors";
import { formatList } from "@/lib/base/text";
import { MINUTE_MS } from "@/lib/base/time";
import { explain } from "@/lib/engine/guard";
import { maskCommand } from "@/lib/engine/secrets";
import {
  type Escalation,
  findChange,
  requestApproval,
  storeCovered,
  voidApproval,
} from "@/lib/operations/approvals";
import {
  describeEnding,
  endRun,
  EXPOSED_SECRET,
  type LoadedRun,
  type LoadedStep,
  loadRun,
  moveStep,
} from "@/lib/operations/runs";
import type { Context } from "@/lib/platform/context";
import { putJson, type Requester, type Tx } from "@/lib/platform/db";
import { wake } from "@/lib/platform/jobs";
import { maskAssessment } from "@/lib/policy/assessment";
import { pausedBy, readLimits } from "@/lib/team/settings";
import type { HookAnswer, HookRequest } from "./call";
import { openExternalRun } from "./open-run";

type Answer = Omit<HookAnswer, "runId">;

interface Asking {
  call: HookRequest;
  /** What the approval is bound to. */
  binding: string;
  secrets: string[];
  run: LoadedRun;
  step: LoadedStep;
}

const ASK: Escalation = { trigger: "guard", why: "The guard cannot clear it by itself." };

export async function answerHook(
  ctx: Context,
  by: Requester,
  call: HookRequest,
): Promise<HookAnswer> {
  const { secrets, exposed } = maskCommand(call.command);
  if (exposed) throw new BelayError("invalid", EXPOSED_SECRET);
  const binding = createHmac("sha256", ctx.config.secret)
    .update(JSON.stringify([call.command, call.cwd, call.machine, by.key?.id]))
    .digest("hex");

  return ctx.transact(async (tx) => {
    // An agent that stayed away for longer than a request lasts is asking anew.
    const longAgo = new Date(Date.now() - (await readLimits(tx)).approvalMinutes * MINUTE_MS);
    await tx.hookCall.updateMany({
      where: { openKey: binding, run: { endedAt: { lt: longAgo } } },
      data: { openKey: null },
    });
    const open = await tx.hookCall.findUnique({ where: { openKey: binding } });
    const runId = open?.runId ?? (await openExternalRun(tx, ctx.config, by, call, binding));
    const run = await loadRun(tx, runId);
    const [step] = run.steps as [LoadedStep];
    const answer = await decide(tx, { call, binding, secrets, run, step });
    if (answer.decision !== "wait")
      await tx.hookCall.update({ where: { runId }, data: { openKey: null } });
    return { ...answer, runId };
  });
}

async function decide(tx: Tx, asking: Asking): Promise<Answer> {
  const { call, binding, run, step } = asking;
  const { assessment, ruleVersion } = call;
  const refusal = findRefusal(step);
  if (refusal) return { decision: "deny", reason: refusal };
  if (assessment.verdict === "deny") return deny(tx, asking);
  if (step.status === "awaiting") return { decision: "wait", reason: "It waits for a person." };

  const { surroundings } = assessment;
  const escalation = step.approval
    ? await findChange(tx, step.approval, { binding, ruleVersion, assessment }, { surroundings })
    : assessment.verdict === "ask" && ASK;
  if (escalation) return ask(tx, asking, escalation);

  const pauser = assessment.readOnly ? null : await pausedBy(tx);
  if (pauser && step.approval) return { decision: "wait", reason: describePause(pauser) };
  await recordCheck(tx, asking, "ready");
  if (!pauser) return release(tx, asking);
  await endRun(tx, run.id, { status: "stopped", outcome: describePause(pauser) });
  return { decision: "deny", reason: describePause(pauser) };
}

/** What became of a request while its agent was away. */
function findRefusal({ status, approval, note }: LoadedStep): string | undefined {
  if (status === "rejected") return `${approval?.decidedBy?.name} rejected it: ${note}`;
  if (status === "cancelled") return "The request was cancelled.";
  if (approval && (status === "expired" || approval.expiresAt <= new Date()))
    return "The request has expired, which counts as a no. Trying again asks anew.";
  return undefined;
}

async function deny(tx: Tx, asking: Asking): Promise<Answer> {
  const { call, secrets, run, step } = asking;
  await recordCheck(tx, asking, "denied");
  if (step.approval) await voidApproval(tx, step, step.approval, "The guard now denies it.");
  await endRun(tx, run.id, describeEnding(await loadRun(tx, run.id)));
  return { decision: "deny", reason: explain(maskAssessment(call.assessment, secrets)) };
}

async function ask(tx: Tx, asking: Asking, escalation: Escalation): Promise<Answer> {
  const { call, binding, run, step } = asking;
  const { assessment, ruleVersion } = call;
  const assessmentDigest = await recordCheck(tx, asking, "awaiting");
  if (step.approval) await voidApproval(tx, step, step.approval, escalation.why);
  const affectedDigest = await storeCovered(tx, assessment.affected);
  const subject = { binding, ruleVersion, assessment, assessmentDigest, affectedDigest };
  await requestApproval(tx, step, subject, escalation);
  // The worker sees to its expiry.
  await wake(tx, run.id);
  return { decision: "wait", reason: escalation.why };
}

async function release(tx: Tx, { call, run, step }: Asking): Promise<Answer> {
  const { approval } = step;
  if (approval) await tx.approval.update({ where: { id: approval.id }, data: { status: "used" } });
  const { client, machine, cwd } = call;
  const data = { client, machine, cwd, approvalId: approval?.id ?? null };
  const ready = { ...step, status: "ready" } as const;
  await moveStep(tx, ready, { status: "released" }, { type: "execution.released", data });
  const outcome = `${client} was told that it may run it. Belay does not see the result.`;
  await endRun(tx, run.id, { status: "finished", outcome });

  if (!approval) return { decision: "allow", reason: "The rules allow it." };
  const people = approval.breakGlassReason ? [] : approval.votes.map(({ user }) => user.name);
  const reason = `Approved in Belay by ${formatList(people) || approval.decidedBy?.name}.`;
  return { decision: "approved", reason };
}

/** Returns the digest of the findings. */
async function recordCheck(
  tx: Tx,
  { call: { assessment }, secrets, step }: Asking,
  status: "denied" | "awaiting" | "ready",
): Promise<string> {
  const findings = maskAssessment(assessment, secrets);
  const { verdict, risk, readOnly, summary } = findings;
  const assessmentDigest = await putJson(tx, {
    ...findings,
    affectedCount: Math.max(assessment.affectedCount, findings.affectedCount),
    // The youngest of a part says nothing of the whole.
    youngestMs: assessment.affectedCount > findings.affectedCount ? undefined : findings.youngestMs,
  });
  const last = step.status === "ready";
  await moveStep(
    tx,
    step,
    { status, verdict, risk, readOnly, assessmentDigest },
    {
      type: "guard.checked",
      data: { verdict, risk, summary, assessmentDigest, last, durationMs: 0 },
    },
  );
  return assessmentDigest;
}

function describePause(by: string): string {
  return `${by} has paused Belay, so no change may run.`;
}
