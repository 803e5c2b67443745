// graphile-worker hands out the runs that fall due. A trigger on `Job` queues each one in the
// transaction that wakes it, and puts it off while its lease is renewed.
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { Logger, run, runMigrations, type Runner } from "graphile-worker";
import { openPool } from "./connection";

/** For runs that fall due later. One that is due now is announced. */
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

/** `take` should only begin the work: the queue would leave a dead process's job locked for hours. */
export async function takeRuns(
  url: string,
  take: (runId: number) => Promise<void>,
): Promise<() => Promise<void>> {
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
      taskList: { advance: (runId) => take(Number(runId)) },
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
