import { randomUUID } from "node:crypto";
import { oneAtATime } from "@/lib/base/one-at-a-time";
import type { Context } from "@/lib/platform/context";
import type { Job, Peers, Prisma } from "@/lib/platform/db";
import { startPolling } from "./poll";
import { claimJobs, isDue, LEASE_MS, releaseJob, renewJobs } from "./queue";

const POLL_MS = 250;
/** With a queue, only for a run that it handed to a process which died, or could not take it. */
const SWEEP_MS = 3000;
const RETRY_MS = 5000;

/** Carries a run as far as it can go. Returns when to look again, or null to wait for a wake-up. */
type JobHandler = (runId: number, stopping: AbortSignal) => Promise<Date | null>;

type Claim = (which: Prisma.JobWhereInput) => Promise<void>;

export interface Worker {
  /** Takes no more jobs, and resolves when those in hand have been put down. */
  stop(): Promise<void>;
}

export function startWorker(ctx: Context, handle: JobHandler): Worker {
  const { db, peers, config } = ctx;
  const owner = randomUUID();
  const stopping = new AbortController();
  const inHand = new Map<number, Promise<void>>();
  const inReach: Prisma.JobWhereInput = config.distantHome
    ? { run: { host: { kind: { not: "local" } } } }
    : {};
  const inTurn = oneAtATime();

  async function work(job: Job): Promise<void> {
    const { runId } = job;
    const dueAt = await handle(runId, stopping.signal).catch((error: unknown) => {
      console.error(`Run ${runId} will be looked at again:`, error);
      return new Date(Date.now() + RETRY_MS);
    });
    await releaseJob(db, owner, job, dueAt).catch(console.error);
    inHand.delete(runId);
    // The queue may have offered it again while it was still in hand.
    if (peers) await claim({ runId, ...isDue() }).catch(console.error);
  }

  const claim: Claim = (which) =>
    inTurn(async () => {
      if (stopping.signal.aborted) return;
      const notInHand = { runId: { notIn: [...inHand.keys()] } };
      for (const job of await claimJobs(db, owner, { AND: [which, inReach, notInHand] }))
        inHand.set(job.runId, work(job));
    });

  const stopClaiming = peers
    ? followQueue(peers, claim)
    : startPolling(ctx, POLL_MS, () => claim(isDue()));
  const renewal = setInterval(() => {
    if (inHand.size > 0) renewJobs(db, owner, [...inHand.keys()]).catch(console.error);
  }, LEASE_MS / 3);

  return {
    async stop() {
      stopping.abort();
      await stopClaiming();
      await Promise.all(await inTurn(() => [...inHand.values()]));
      clearInterval(renewal);
    },
  };
}

function followQueue(peers: Peers, claim: Claim): () => Promise<void> {
  // Whether it is due is not asked again, as this machine's clock may be behind the queue's.
  const taking = peers.takeRuns((runId) => claim({ runId })).catch(console.error);
  const sweep = (): void => void claim(isDue()).catch(console.error);
  const timer = setInterval(sweep, SWEEP_MS);
  sweep();
  let stopped: Promise<void> | undefined;
  return () => {
    clearInterval(timer);
    return (stopped ??= taking.then((stop) => stop?.()));
  };
}
