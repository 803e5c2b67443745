import { callTiers } from "@/lib/agents/tiers";
import { type Assessment, digestSurroundings } from "@/lib/engine/guard";
import { maskCommand, maskText } from "@/lib/engine/secrets";
import {
  bindingOf,
  type Escalation,
  findChange,
  requestApproval,
  storeCovered,
  voidApproval,
} from "@/lib/operations/approvals";
import { type LoadedRun, type LoadedStep, moveStep, nameLine } from "@/lib/operations/runs";
import { recordSignals, weighCommand } from "@/lib/operations/transcript";
import { offerUndo } from "@/lib/operations/undo";
import type { Context } from "@/lib/platform/context";
import { getJson, putJson, recordEvent } from "@/lib/platform/db";
import { findHeldOpen, machineOf } from "@/lib/platform/machines";
import { assess, type StoredAssessment, originalCommand, toStored } from "@/lib/policy/assessment";
import { previewCluster } from "./cluster-preview";
import { findRetry } from "./retries";
import { loadRunRules, type RunRules } from "./rules";

/** What a step that may run was cleared with. */
export interface Clearance {
  command: string;
  rules: RunRules;
  assessment: Assessment;
}

/**
 * Puts a step to the guard, when it is proposed and again just before it runs, and moves it to
 * denied, awaiting or ready. Returns null unless it is ready.
 */
export async function checkStep(
  ctx: Context,
  run: LoadedRun,
  step: LoadedStep,
): Promise<Clearance | null> {
  const rules = await loadRunRules(ctx, run);
  const startedAt = Date.now();
  const command = originalCommand(ctx.config, step);
  const assessment = await assess(ctx, run.host, rules, command);
  const { secrets } = maskCommand(command);
  const findings = toStored(assessment, rules, secrets);
  findings.retry = step.assessmentDigest
    ? (await getJson<StoredAssessment>(ctx.db, step.assessmentDigest)).retry
    : await findRetry(ctx, run, rules, step, assessment);
  const { verdict, risk, readOnly, retry } = findings;
  const { signals, doubt } = await weighCommand(ctx, run, step, { assessment, retry, rules });

  const firstAsk = step.approval ? null : findEscalation(run, step, rules, findings, doubt);
  if (verdict !== "deny" && (firstAsk || step.approval)) {
    Object.assign(findings, await previewCluster(ctx.config, run.host, assessment, secrets));
    findings.surroundings = await digestSurroundings(assessment, {
      cwd: run.host.cwd,
      facts: machineOf(run.host, ctx.config).facts,
      kubeContext: run.host.kubeContext ?? undefined,
    });
  }
  const { summary } = findings;

  const binding = bindingOf(ctx.config.secret, command, run.host);
  const subject = { binding, ruleVersion: rules.version, assessment };
  const escalation = step.approval
    ? await findChange(ctx.db, step.approval, subject, findings)
    : firstAsk;
  const status = verdict === "deny" ? "denied" : escalation ? "awaiting" : "ready";
  // Open files are found, and copies made, only on this machine.
  if (status === "awaiting" && run.host.kind !== "ssh") {
    Object.assign(findings, await adviseApprover(ctx, step, assessment));
  }
  const affectedDigest = status === "awaiting" && (await storeCovered(ctx.db, assessment.affected));
  const timing = { last: step.status === "ready", durationMs: Date.now() - startedAt };

  await ctx.transact(async (tx) => {
    const assessmentDigest = await putJson(tx, findings);
    await moveStep(
      tx,
      step,
      { status, verdict, risk, readOnly, assessmentDigest },
      { type: "guard.checked", data: { verdict, risk, summary, assessmentDigest, ...timing } },
    );
    if (retry && step.status === "proposed") {
      await recordEvent(tx, { type: "retry.noticed", data: retry, runId: run.id, stepId: step.id });
    }
    await recordSignals(tx, { runId: run.id, stepId: step.id }, signals);
    if (status !== "ready" && step.approval) {
      await voidApproval(tx, step, step.approval, escalation?.why ?? "The guard now denies it.");
    }
    if (affectedDigest && escalation) {
      // The wish for a copy outlives the approval that it came with.
      const keepCopy = findings.undo?.wasAsked && findings.undo.fits;
      const approvalId = await requestApproval(
        tx,
        step,
        { ...subject, assessmentDigest, affectedDigest, keepCopy },
        escalation,
      );
      await callTiers(tx, { approvalId, stepId: step.id, runId: run.id }, assessment);
    }
  });
  return status === "ready" ? { command, rules, assessment } : null;
}

async function adviseApprover(
  ctx: Context,
  step: LoadedStep,
  assessment: Assessment,
): Promise<Pick<StoredAssessment, "undo" | "heldOpen">> {
  const deleted = assessment.affected.filter(({ change }) => change === "delete");
  const heldOpen = await findHeldOpen(deleted.map(({ path }) => path));
  const wishes = await ctx.db.approval.count({ where: { stepId: step.id, keepCopy: true } });
  return {
    undo: await offerUndo(ctx.config.dataDir, assessment, wishes > 0),
    heldOpen: heldOpen.map((path) => maskText(path)),
  };
}

function findEscalation(
  { host: { mode }, waiver }: LoadedRun,
  { replaces }: LoadedStep,
  { isFallback }: RunRules,
  { verdict, readOnly, retry }: StoredAssessment,
  doubt: string | undefined,
): Escalation | null {
  if (waiver) return { trigger: "guard", why: `It breaks ${nameLine(waiver)}, which was waived.` };
  if (retry) return { trigger: "retry", why: "Another try at what was refused needs a person." };
  if (verdict !== "allow") return { trigger: "guard", why: "The guard cannot clear it by itself." };
  if (replaces)
    return { trigger: "resubmitted", why: "A resubmitted command always waits for a person." };
  if (isFallback && !readOnly) {
    const why = "The host's rule file cannot be used, so every change waits for a person.";
    return { trigger: "guard", why };
  }
  if (mode === "autonomous" && doubt && !readOnly)
    return {
      trigger: "context",
      why: `The rules allow it, but ${doubt}, so it waits for a person.`,
    };
  if (mode === "autonomous" || (mode === "supervised" && readOnly)) return null;
  const why =
    mode === "suggest"
      ? "The rules allow it, but on this host every command waits for a person."
      : "The rules allow it, but on this host every change waits for a person.";
  return { trigger: "mode", why };
}
