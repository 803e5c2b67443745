// graphile-worker hands out the jobs that fall due. A trigger on each job table queues a row in the
// transaction that makes it due, and puts it off while its lease is renewed. That lease, not the
// queue, keeps two processes from one row.
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { Logger, run, runMigrations, type Runner, type Task } from "graphile-worker";
import type { TakeJob } from "@/lib/platform/db";
import { openPool } from "./connection";

/** For jobs that fall due later. One that is due now is announced. */
const POLL_MS = 250;
const RESTART_MS = 1000;

/** Belay's own queries meet the same troubles, and report them. */
const ignore = (): void => undefined;
const logger = new Logger(() => ignore);

export async function installQueue(url: string): Promise<void> {
  const pgPool = openPool(url, 1);
  try {
    await runMigrations({ pgPool, logger });
  } finally {
    await pgPool.end();
  }
}

/** A task only begins the work, as the queue would leave a dead process's job locked for hours. */
export async function takeJobs(
  url: string,
  tasks: Record<string, TakeJob>,
): Promise<() => Promise<void>> {
  const taskList: Record<string, Task> = {};
  for (const [name, take] of Object.entries(tasks))
    taskList[name] = (id, { job }) => take(id as number | string, job.run_at);
  const pgPool = openPool(url, 3);
  const start = (): Promise<Runner> =>
    run({
      pgPool,
      logger,
      pollInterval: POLL_MS,
      noHandleSignals: true,
      parsedCronItems: [],
      // A result that cannot be stored then stops the runner. Unbatched, it would end the process.
      preset: { worker: { completeJobBatchDelay: 0, failJobBatchDelay: 0 } },
      taskList,
    });
  const stopping = new AbortController();
  const running = keepRunning(await start(), start, stopping.signal);
  return async () => {
    stopping.abort();
    await running;
    await pgPool.end();
  };
}

async function keepRunning(
  first: Runner,
  start: () => Promise<Runner>,
  stopping: AbortSignal,
): Promise<void> {
  const stopped = once(stopping, "abort");
  let runner = first;
  for (;;) {
    await Promise.race([stopped, runner.promise.catch(ignore).then(() => setTimeout(RESTART_MS))]);
    if (stopping.aborted) return runner.stop().catch(ignore);
    runner = await start().catch(() => runner);
  }
}
