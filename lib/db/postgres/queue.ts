// graphile-worker hands out the runs that fall due. A trigger on `Job` queues each one in the
// transaction that wakes it, and puts it off while its lease is renewed.
import { Logger, run, runMigrations } from "graphile-worker";
import { openPool } from "./connection";

/** For runs that fall due later. One that is due now is announced. */
const POLL_MS = 250;

/** Belay's own queries meet the same troubles, and report them. */
const logger = new Logger(() => () => undefined);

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
  const runner = await run({
    pgPool,
    logger,
    pollInterval: POLL_MS,
    noHandleSignals: true,
    parsedCronItems: [],
    taskList: { advance: (runId) => take(Number(runId)) },
  });
  runner.promise.catch(console.error);
  return async () => {
    await runner.stop().catch(console.error);
    await pgPool.end();
  };
}
