import { once } from "node:events";
import type { Store, TakeJob } from "@/lib/platform/db";
import { type Chore, startChore, type Worker } from "./chore";
import { type JobKind, startLoop } from "./loop";

export type Work = JobKind | Chore;

/** Starts all of `work` in this process. With PostgreSQL, one queue runner feeds every kind of job. */
export function startWork(store: Store, work: Work[]): Worker {
  const kinds = work.filter((it) => "table" in it);
  const loops = kinds.map((kind) => ({ task: kind.task, ...startLoop(store, kind) }));
  const chores = work.filter((it) => "round" in it).map((chore) => startChore(store, chore));

  // Kinds that share a table share a task. The one that finds the row due claims it.
  const offerTo =
    (task: string): TakeJob =>
    async (id, dueAt) => {
      for (const loop of loops) if (loop.task === task) await loop.take(id, dueAt);
    };
  const tasks = Object.fromEntries(kinds.map(({ task }) => [task, offerTo(task)]));
  const taking = kinds.length > 0 ? store.peers?.takeJobs(tasks).catch(console.error) : undefined;

  let stopped: Promise<unknown> | undefined;
  return {
    async stop() {
      await (stopped ??= Promise.all([
        taking?.then((stopTaking) => stopTaking?.()),
        ...[...loops, ...chores].map((worker) => worker.stop()),
      ]));
    },
  };
}

/**
 * Has one process of all do `chores`. With PostgreSQL they become one job that never ends: whoever
 * claims the row named `id` does them, until it stops or loses the lease. They stay with one
 * process because a round may need what the last one saw.
 */
export function inOneProcess(store: Store, id: string, chores: () => Chore[]): Work[] {
  if (!store.peers) return chores();
  let row: unknown;
  const kind: JobKind<"chore"> = {
    table: "chore",
    task: "chores",
    width: 1,
    haltsWhenLost: true,
    async due() {
      row ??= await store.db.chore.upsert({ where: { id }, create: { id }, update: {} });
      return { id };
    },
    async work(_, halt) {
      if (halt.aborted) return;
      const worker = startWork(store, chores());
      await once(halt, "abort");
      await worker.stop();
    },
  };
  return [kind];
}
