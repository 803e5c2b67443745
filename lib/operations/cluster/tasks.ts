// A Task's run holds the Task's uid, in the transaction that makes it. So no restart or replica starts it twice.
import { parseInput } from "@/lib/base";
import { cancel, commandInput, createRun, taskInput } from "@/lib/operations/runs";
import type { Context } from "@/lib/platform/context";
import { getHostNamed, type Tx } from "@/lib/platform/db";

interface Task {
  uid: string;
  name: string;
  spec: { host: string; task?: string; command?: string };
}

const NAMED = "Task ";

/** Returns its run's id, whether that is new or not. */
export function startTaskOnce(ctx: Context, { uid, name, spec }: Task): Promise<number> {
  return ctx.transact(async (tx) => {
    const known = await tx.run.findUnique({ where: { taskUid: uid }, select: { id: true } });
    if (known) return known.id;
    const { id: hostId } = await getHostNamed(tx, spec.host);
    const task = { taskUid: uid, sentBy: NAMED + name };
    return createRun(tx, ctx.config, "system", { hostId, task, ...whatToRun(spec) });
  });
}

function whatToRun({ task, command }: Task["spec"]): {
  kind: "task" | "command";
  text: string;
  paste?: string;
} {
  if (command !== undefined) return { kind: "command", text: parseInput(commandInput, command) };
  const { goal, paste } = parseInput(taskInput, task);
  return { kind: "task", text: goal, paste };
}

/** Those whose run can still be cancelled. */
export async function listOpenTasks(
  db: Tx,
): Promise<{ uid: string; name: string; runId: number }[]> {
  const runs = await db.run.findMany({
    where: {
      status: { in: ["working", "waiting", "running", "held"] },
      taskUid: { not: null },
      cancelAsked: false,
    },
  });
  return runs.map(({ id, taskUid, sentBy }) => ({
    runId: id,
    uid: taskUid ?? "",
    name: sentBy?.slice(NAMED.length) ?? "",
  }));
}

export function cancelTask(ctx: Context, runId: number): Promise<void> {
  return ctx.transact((tx) => cancel(tx, { id: null }, runId));
}
