// A backup knows nothing of what happened after it. What waits in it may since have run, or been
// rejected, so none of that may go on.
import { describeEnding, endRun, loadRun } from "@/lib/operations/runs";
import { recordEvent, type Store, type Tx } from "@/lib/platform/db";
import { nameBackup } from "@/lib/platform/storage";
import { readValue, writeValue } from "@/lib/team/settings";

/** Does nothing unless this is the first start on a backup. */
export function settleRestore(store: Store): Promise<void> {
  return store.transact(async (tx) => {
    const { by = null, backedUpAt } = (await readValue(tx, "pause")) ?? {};
    if (!backedUpAt) return;
    await writeValue(tx, "pause", { by });
    await recordEvent(tx, { type: "data.restored", data: { backedUpAt } });
    await recordEvent(tx, { type: "pause.changed", data: { paused: true } });

    const backup = nameBackup(new Date(backedUpAt));
    await withdrawRuns(tx, backup);
    await withdrawAlertTasks(tx, backup);
    await tx.undo.updateMany({ where: { status: "kept" }, data: { status: "discarded" } });
    // These may have been used up or taken away since.
    await tx.session.deleteMany();
    await tx.link.deleteMany();
  });
}

async function withdrawRuns(tx: Tx, backup: string): Promise<void> {
  // A command that was running is left to the worker, which marks its outcome unknown.
  const open = await tx.run.findMany({
    where: { status: { in: ["working", "waiting", "held"] } },
    select: { id: true },
  });
  for (const { id } of open) {
    const run = await loadRun(tx, id);
    const step = run.steps.at(-1);
    if (step?.approval && ["pending", "approved"].includes(step.approval.status)) {
      const data = { approvalId: step.approval.id, why: `Belay was restored from ${backup}.` };
      await recordEvent(tx, { type: "approval.voided", data, runId: id, stepId: step.id });
    }
    const outcome =
      `Belay was restored from ${backup}, in which this run was open. More may have run since: ` +
      `check the host before you start it again. Up to the backup: ${describeEnding(run).outcome}`;
    await endRun(tx, id, { status: "cancelled", outcome });
  }
}

/** An alert rule's task follows its finding, so one that is still queued has no run yet. */
async function withdrawAlertTasks(tx: Tx, backup: string): Promise<void> {
  const where = { endedAt: null, ruleId: { not: null } };
  const why = `Belay was restored from ${backup}, and the task may have run since.`;
  for (const { incidentId } of await tx.analysis.findMany({ where })) {
    await recordEvent(tx, { type: "incident.task_skipped", data: { incidentId, why } });
  }
  await tx.analysis.updateMany({ where, data: { endedAt: new Date() } });
}
