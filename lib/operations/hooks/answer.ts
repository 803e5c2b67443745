// Another agent's command, from its first call to its release. Each call brings a fresh assessment, so
// an approval is used only if it still covers what the command would do.
import { BelayError, formatList, MINUTE_MS } from "@/lib/base";
import { explain } from "@/lib/engine/guard";
import { maskCommand } from "@/lib/engine/secrets";
import {
  endOutdatedGrants,
  findGrant,
  holdsGrant,
  keyedInputs,
  recordUse,
  whyOutdated,
} from "@/lib/operations/approvals";
import {
  applyDecision,
  type Check,
  decide,
  fillInRequest,
  situationOf,
} from "@/lib/operations/decision";
import {
  callKeyOf,
  describeEnding,
  endRun,
  EXPOSED_SECRET,
  type LoadedRun,
  type LoadedStep,
  loadRun,
  moveStep,
  updateOpenRun,
  waivedKeyOf,
} from "@/lib/operations/runs";
import type { Context } from "@/lib/platform/context";
import type { Grant, Requester, Tx } from "@/lib/platform/db";
import { wake } from "@/lib/platform/jobs";
import { readAssessment } from "@/lib/policy/assessment";
import { pausedBy, readLimits } from "@/lib/team/settings";
import type { FromCluster, HookAnswer, HookRequest } from "./call";
import { linkCall } from "./link-call";
import { openExternalRun } from "./open-run";
import { toCheck } from "./to-check";
import { asUnwaived, findWaived, isWaived, offerWaiver } from "./waivers";

type Answer = Omit<HookAnswer, "runId">;

export async function answerHook(
  ctx: Context,
  by: Requester,
  call: HookRequest,
  from?: FromCluster,
): Promise<HookAnswer> {
  const { secrets, exposed } = maskCommand(call.command);
  if (exposed) throw new BelayError("invalid", EXPOSED_SECRET);
  const binding = callKeyOf(ctx.config.secret, call, by.key?.id);
  const check = toCheck(call, binding, secrets);
  check.stored.inputsDigest = keyedInputs(ctx.config.secret, call.assessment);
  const openKey = call.waived ? waivedKeyOf(binding) : binding;

  return ctx.transact(async (tx) => {
    // An agent that stayed away for longer than a request lasts is asking anew.
    const longAgo = new Date(Date.now() - (await readLimits(tx)).approvalMinutes * MINUTE_MS);
    await tx.hookCall.updateMany({
      where: {
        openKey: { in: [binding, waivedKeyOf(binding)] },
        run: { endedAt: { lt: longAgo } },
      },
      data: { openKey: null },
    });
    const mayBeWaived = call.waived !== undefined || check.stored.verdict === "deny";
    const waived = mayBeWaived ? await findWaived(tx, binding, call) : undefined;
    const offer = waived && !call.waived && offerWaiver(waived, check.stored);
    if (offer) return offer;

    const isUnwaived = call.waived !== undefined && !(waived && isWaived(waived, call.waived));
    // Under a key of its own, so that it ends no request that is waiting.
    const key = isUnwaived ? `unwaived ${binding}` : openKey;
    const judged = isUnwaived ? { ...check, stored: asUnwaived(check.stored) } : check;
    const open = await tx.hookCall.findUnique({ where: { openKey: key } });
    const runId = open?.runId ?? (await openExternalRun(tx, ctx.config, by, call, key, from));
    await linkCall(tx, runId, call);
    const answer = await answerStep(tx, call, await loadRun(tx, runId), judged);
    if (answer.decision !== "wait")
      await tx.hookCall.update({ where: { runId }, data: { openKey: null } });
    return { ...answer, runId };
  });
}

async function answerStep(
  tx: Tx,
  call: HookRequest,
  run: LoadedRun,
  check: Check,
): Promise<Answer> {
  const [step] = run.steps as [LoadedStep];
  const { stored } = check;
  const refusal = findRefusal(step);
  if (refusal) return { decision: "deny", reason: refusal };
  if (step.status === "awaiting" && stored.verdict !== "deny") {
    const shown = await readAssessment(tx, step.approval?.assessmentDigest ?? "");
    if (shown.isPreviewing && !stored.isPreviewing) await fillInRequest(tx, step, check);
    return { decision: "wait", reason: "It waits for a person." };
  }
  // Without its previews, a call can open a request and no more. The hook sends them next.
  if (stored.isPreviewing && (step.approval || (await holdsGrant(tx, run))))
    return { decision: "wait", reason: "Its previews are being made." };

  const situation = situationOf(run, step, stored);
  if (step.approval) situation.outdated = await whyOutdated(tx, step.approval, check);
  if (stored.verdict === "ask") await endOutdatedGrants(tx, run, check.ruleVersion);
  const grant = await findGrant(tx, run, step, check);
  const decision = decide({ ...situation, isGranted: grant !== undefined });
  const pauser = decision.status === "ready" && !stored.readOnly ? await pausedBy(tx) : null;
  if (pauser && step.approval) return { decision: "wait", reason: describePause(pauser) };
  await applyDecision(tx, step, check, decision);

  if (decision.status === "awaiting") {
    // The worker sees to its expiry.
    await wake(tx, run.id);
    return { decision: "wait", reason: decision.escalation.why };
  }
  if (decision.status === "denied") {
    // A waiver of this denial holds only under the same rules.
    await updateOpenRun(tx, run.id, { ruleVersion: check.ruleVersion });
    await endRun(tx, run.id, describeEnding(await loadRun(tx, run.id)));
    return { decision: "deny", reason: explain(stored) };
  }
  if (!pauser) return release(tx, call, step, grant);
  await endRun(tx, run.id, { status: "stopped", outcome: describePause(pauser) });
  return { decision: "deny", reason: describePause(pauser) };
}

/** What became of a request while its agent was away. */
function findRefusal({ status, approval, note }: LoadedStep): string | undefined {
  if (status === "rejected") return `${approval?.decidedBy?.name} rejected it: ${note}`;
  if (status === "cancelled") return "The request was cancelled.";
  if (approval && (status === "expired" || approval.expiresAt <= new Date()))
    return "The request has expired, which counts as a no. Trying again makes a new request.";
  return undefined;
}

async function release(
  tx: Tx,
  call: HookRequest,
  step: LoadedStep,
  grant?: Grant,
): Promise<Answer> {
  const { approval } = step;
  if (grant) await recordUse(tx, grant, step);
  if (approval) await tx.approval.update({ where: { id: approval.id }, data: { status: "used" } });
  const { client, machine, cwd } = call;
  const data = { client, machine, cwd, approvalId: approval?.id ?? null };
  const ready = { ...step, status: "ready" } as const;
  await moveStep(tx, ready, { status: "released" }, { type: "execution.released", data });
  const outcome = `${client} was told that it may run it${grant ? `, under grant ${grant.id}` : ""}.`;
  await endRun(tx, step.runId, { status: "finished", outcome });

  if (grant) return { decision: "approved", reason: `Approved in Belay, under grant ${grant.id}.` };
  if (!approval) return { decision: "allow", reason: "The rules allow it." };
  const people = approval.breakGlassReason ? [] : approval.votes.map(({ user }) => user.name);
  const reason = `Approved in Belay by ${formatList(people) || approval.decidedBy?.name}.`;
  return { decision: "approved", reason };
}

export function describePause(by: string): string {
  return `${by} has paused Belay, so no change may run.`;
}
