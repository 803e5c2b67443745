// Starts each Task's run, and keeps its status and events in step with that run.
import { isBelayError } from "@/lib/base";
import { cancelTask, listOpenTasks, startTaskOnce } from "@/lib/operations/cluster";
import { type LoadedRun, loadRun } from "@/lib/operations/runs";
import type { Context } from "@/lib/platform/context";
import type { RunStatus } from "@/lib/platform/db";
import type { Cluster } from "./cluster";
import { isSame, type Task, withCondition } from "./resources";

type Standing = Pick<NonNullable<Task["status"]>, "phase" | "run" | "link"> & { message: string };

const PHASES: Record<RunStatus, string> = {
  working: "Running",
  running: "Running",
  waiting: "AwaitingApproval",
  held: "NeedsPerson",
  unknown: "NeedsPerson",
  finished: "Succeeded",
  failed: "Failed",
  stopped: "Stopped",
  cancelled: "Stopped",
};
const ENDED = /^(Succeeded|Failed|Stopped)$/;
const AS_USUAL = /^(Running|AwaitingApproval|Succeeded)$/;

export async function syncTasks(
  ctx: Context,
  cluster: Cluster,
  tasks: readonly Task[],
): Promise<void> {
  for (const task of tasks.filter(({ status }) => !ENDED.test(status?.phase ?? "")))
    await report(cluster, task, await findStanding(ctx, task)).catch(console.error);

  const watched = new Set(tasks.map(({ metadata }) => metadata.uid));
  for (const { uid, name, runId } of await listOpenTasks(ctx.db)) {
    // A watch can be behind, so the server is asked before anything is cancelled.
    const isDeleted =
      !watched.has(uid) && (await cluster.find("tasks", name))?.metadata.uid !== uid;
    if (isDeleted) await cancelTask(ctx, runId);
  }
}

async function findStanding(
  ctx: Context,
  { metadata: { uid, name }, spec, status }: Task,
): Promise<Standing> {
  const known = await ctx.db.run.findUnique({ where: { taskUid: uid }, select: { id: true } });
  if (!known && status?.run) {
    const message = `Run ${status.run} is gone from Belay, as after a restore. It may have run, so it is not started again.`;
    return { phase: "Failed", message };
  }
  try {
    const runId = known?.id ?? (await startTaskOnce(ctx, { uid, name, spec }));
    return standingOf(await loadRun(ctx.db, runId), ctx.config.publicUrl);
  } catch (error) {
    if (!isBelayError(error)) throw error;
    // A host may yet be added, and a full queue empties.
    return { phase: error.code === "invalid" ? "Failed" : "Pending", message: error.message };
  }
}

function standingOf({ id: run, status, outcome, steps }: LoadedRun, publicUrl: string): Standing {
  const [phase, link] = [PHASES[status], `${publicUrl}/runs/${run}`];
  const approval = status === "waiting" && steps.at(-1)?.approval;
  if (approval) {
    const card = `${link}#approval-${approval.id}`;
    return { phase, run, link: card, message: `A command waits for approval at ${card}` };
  }
  const open =
    phase === "Running" ? `Run ${run} is under way.` : `Run ${run} needs a person at ${link}`;
  return { phase, run, link, message: outcome ?? open };
}

async function report(
  cluster: Cluster,
  task: Task,
  { message, ...standing }: Standing,
): Promise<void> {
  const { phase } = standing;
  const status = withCondition(task, standing, {
    type: "Succeeded",
    status: phase === "Succeeded" ? "True" : ENDED.test(phase) ? "False" : "Unknown",
    reason: phase,
    message,
  });
  // Only the replica whose write went through adds the event.
  if (isSame(status, task.status) || !(await cluster.setStatus("tasks", task, status))) return;
  await cluster.addEvent(task, {
    type: AS_USUAL.test(phase) ? "Normal" : "Warning",
    reason: phase,
    message,
  });
}
