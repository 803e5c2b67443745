// What a restore could not put back as it was: files that it moved aside, and sockets.
import { readRunEvents, type SomePaths, type Tx, type Undo } from "@/lib/platform/db";

export interface Leftovers {
  setAside: SomePaths;
  sockets: SomePaths;
}

/** Sums up every attempt to restore. Undefined if nothing was left over. */
export async function readLeftovers(
  db: Tx,
  runId: number,
  { stepId }: Undo,
): Promise<Leftovers | undefined> {
  const attempts = (await readRunEvents(db, runId, "undo.restored")).flatMap((event) =>
    event.type === "undo.restored" && event.stepId === stepId ? event.data : [],
  );
  const setAside = {
    first: attempts.flatMap((it) => it.setAside?.first ?? []),
    count: attempts.reduce((sum, it) => sum + (it.setAside?.count ?? 0), 0),
  };
  const sockets = attempts.at(-1)?.sockets ?? { first: [], count: 0 };
  return setAside.count + sockets.count > 0 ? { setAside, sockets } : undefined;
}
