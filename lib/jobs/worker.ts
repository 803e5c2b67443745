import { randomUUID } from "node:crypto";
import type { Job } from "@/lib/db/generated/client";
import type { Store } from "@/lib/db/store";
import { startPolling } from "./poll";
import { claimDueJobs, LEASE_MS, releaseJob, renewJobs } from "./queue";

const POLL_MS = 250;
const RETRY_MS = 5000;

/** Carries a run as far as it can go. Returns when to look again, or null to wait for a wake-up. */
export type JobHandler = (runId: number, stopping: AbortSignal) => Promise<Date | null>;

export interface Worker {
  /** Takes no more jobs, and resolves when those in hand have been put down. */
  stop(): Promise<void>;
}

export function startWorker(store: Store, handle: JobHandler): Worker {
  const owner = randomUUID();
  const stopping = new AbortController();
  const inHand = new Map<number, Promise<void>>();

  async function work(job: Job): Promise<void> {
    const dueAt = await handle(job.runId, stopping.signal).catch((error: unknown) => {
      console.error(`Run ${job.runId} will be looked at again:`, error);
      return new Date(Date.now() + RETRY_MS);
    });
    await releaseJob(store.db, owner, job, dueAt).catch(console.error);
    inHand.delete(job.runId);
  }

  async function claim(): Promise<void> {
    if (stopping.signal.aborted) return;
    for (const job of await claimDueJobs(store.db, owner, [...inHand.keys()])) {
      inHand.set(job.runId, work(job));
    }
  }

  const stopPolling = startPolling(store, POLL_MS, claim);
  const renewal = setInterval(() => {
    if (inHand.size > 0) renewJobs(store.db, owner, [...inHand.keys()]).catch(console.error);
  }, LEASE_MS / 3);

  return {
    async stop() {
      stopping.abort();
      await stopPolling();
      await Promise.all(inHand.values());
      clearInterval(renewal);
    },
  };
}
