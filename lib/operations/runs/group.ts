// Runs that took one task to a group. They go batch by batch, and stop at the first failure.
import type { Run, Tx } from "@/lib/platform/db";
import type { LoadedRun } from "./load";

export type Member = Pick<Run, "id" | "status" | "endedAt" | "batch"> & { host: { name: string } };

/** In their order. Empty for a run that is on its own. */
export async function listGroup(
  db: Tx,
  { firstRunId }: Pick<Run, "firstRunId">,
): Promise<Member[]> {
  if (firstRunId === null) return [];
  return db.run.findMany({
    where: { firstRunId },
    select: {
      id: true,
      status: true,
      endedAt: true,
      batch: true,
      host: { select: { name: true } },
    },
    orderBy: { id: "asc" },
  });
}

/** The run that keeps this one from beginning: for good if it is a failure, or else for now. */
export function findBlocker(
  group: Member[],
  run: Pick<LoadedRun, "id" | "kind" | "batch" | "steps">,
): Member | undefined {
  // Stopping half way could leave a host worse off than either end.
  const hasBegun = run.steps.some(({ result, status, readOnly }) =>
    result ? !readOnly || run.kind === "command" : /running|unknown/.test(status),
  );
  if (hasBegun) return undefined;
  const others = group.filter(({ id, status }) => id !== run.id && status !== "finished");
  // Later failures may be only those that the first one stopped.
  const [failure] = others.filter(isFailure).sort((a, b) => Number(a.endedAt) - Number(b.endedAt));
  return failure ?? others.find(({ batch }) => (batch ?? 0) < (run.batch ?? 0));
}

export function isFailure({ status, endedAt }: Member): boolean {
  return status === "unknown" || (endedAt !== null && status !== "finished");
}
