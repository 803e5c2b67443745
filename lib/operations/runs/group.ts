// A group's runs do one task on several hosts. They go in batches, and stop at the first failure.
import type { Run, Tx } from "@/lib/platform/db";
import type { LoadedRun } from "./load";

export type Member = Pick<Run, "id" | "status" | "endedAt" | "batch"> & { host: { name: string } };

/** The runs of this run's group, in order. Empty if it is in no group. */
export async function listGroup(
  db: Tx,
  { firstRunId }: Pick<Run, "firstRunId">,
): Promise<Member[]> {
  if (firstRunId === null) return [];
  const host = { select: { name: true } };
  return db.run.findMany({
    where: { firstRunId },
    select: { id: true, status: true, endedAt: true, batch: true, host },
    orderBy: { id: "asc" },
  });
}

/** The run that keeps this one from starting: a failure, or an unfinished one of an earlier batch. */
export function findBlocker(
  group: Member[],
  run: Pick<LoadedRun, "id" | "kind" | "batch" | "steps">,
): Member | undefined {
  // A run that has begun to change its host may finish: half a change can be worse than all of it.
  const hasBegun = run.steps.some(({ result, status, readOnly }) =>
    result ? !readOnly || run.kind === "command" : /running|unknown/.test(status),
  );
  if (hasBegun) return undefined;
  const others = group.filter(({ id, status }) => id !== run.id && status !== "finished");
  // The earliest failure is the cause. Later ones may merely have been stopped by it.
  const [failure] = others.filter(isFailure).sort((a, b) => Number(a.endedAt) - Number(b.endedAt));
  return failure ?? others.find(({ batch }) => (batch ?? 0) < (run.batch ?? 0));
}

export function isFailure({ status, endedAt }: Member): boolean {
  return status === "unknown" || (endedAt !== null && status !== "finished");
}
