// The server's side of a waiver: it tells the hook which statement to leave out, and takes the
// hook's word for that only where a person has waived it.
import { isSameLine } from "@/lib/engine/rules";
import { endRun, type LoadedRun, loadRun, waivableRule, waivedKeyOf } from "@/lib/operations/runs";
import type { Tx, Waiver } from "@/lib/platform/db";
import type { StoredAssessment } from "@/lib/policy/assessment";
import type { HookAnswer, HookRequest } from "./call";

export type WaivedRun = LoadedRun & { waiver: Waiver };

/** The run that a person opened by waiving a rule for this call. It ends one that has lapsed. */
export async function findWaived(
  tx: Tx,
  callKey: string,
  { ruleVersion }: HookRequest,
): Promise<WaivedRun | undefined> {
  const open = await tx.hookCall.findUnique({ where: { openKey: waivedKeyOf(callKey) } });
  if (!open) return undefined;
  const run = await loadRun(tx, open.runId);
  const { waiver, endedAt, steps } = run;
  // An agent that was waiting is still owed the news of a rejection or an expiry.
  const isOver = endedAt !== null && !steps[0]?.approval;
  if (waiver?.ruleVersion === ruleVersion && !isOver) return { ...run, waiver };

  const outcome = "The agent's rules have changed, so the waiver lapsed.";
  if (!endedAt) await endRun(tx, run.id, { status: "stopped", outcome });
  await tx.hookCall.update({ where: { runId: run.id }, data: { openKey: null } });
  return undefined;
}

/** Set if the waived statement is all that denies the call, and still reads as the person saw it. */
export function offerWaiver(run: WaivedRun, stored: StoredAssessment): HookAnswer | undefined {
  const rule = waivableRule(stored);
  if (!rule || !isWaived(run, rule) || rule.statement !== run.waiver.statement) return undefined;
  const reason = `${run.requester.name} has waived this rule. Check the command again without it.`;
  return { decision: "deny", reason, runId: run.id, waive: { file: rule.file, line: rule.line } };
}

export function isWaived(
  { waiver }: WaivedRun,
  cited: NonNullable<HookRequest["waived"]>,
): boolean {
  return isSameLine({ file: waiver.file ?? undefined, line: waiver.line }, cited);
}

/** What the guard found without a statement that nobody has waived counts for nothing. */
export function asUnwaived(stored: StoredAssessment): StoredAssessment {
  const message =
    "It was checked without a rule, and no waiver of that rule is open. A waiver is used once, and lapses when the rules change.";
  return {
    ...stored,
    verdict: "deny",
    readOnly: false,
    reasons: [{ code: "not_checked", message }],
  };
}
