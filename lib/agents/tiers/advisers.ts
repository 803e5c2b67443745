// Works through the queued opinions, beside the runs and never in their way.
import { randomUUID } from "node:crypto";
import type { Context } from "@/lib/platform/context";
import { LEASE_MS, startPolling, type Worker } from "@/lib/platform/jobs";
import { REVIEW, VERIFY } from "@/lib/team/settings";
import { consult } from "./consult";
import { type Claimed, claimOpinions, dropUnwanted, releaseOpinion, renewOpinions } from "./queue";
import { recordOpinion } from "./record";

const POLL_MS = 1000;

/** A local model answers one call at a time, and each more would stand before the planner's. */
const LANES = [
  { tier: VERIFY, width: 1 },
  { tier: REVIEW, width: 4 },
];

export function startAdvisers(ctx: Context): Worker {
  const owner = randomUUID();
  const stopping = new AbortController();
  const inHand = new Map<Claimed, Promise<void>>();

  async function work(opinion: Claimed): Promise<void> {
    const startedAt = Date.now();
    try {
      const outcome = await consult(ctx, opinion, stopping.signal);
      await ctx.transact((tx) => recordOpinion(tx, opinion, outcome, Date.now() - startedAt));
    } catch (error) {
      // After any other failure the lease runs out, which spaces the tries.
      if (stopping.signal.aborted) await releaseOpinion(ctx.db, owner, opinion.id);
      else throw error;
    }
  }

  async function claim(): Promise<void> {
    if (stopping.signal.aborted) return;
    await dropUnwanted(ctx);
    for (const { tier, width } of LANES) {
      const busy = [...inHand.keys()].filter((opinion) => opinion.tier === tier).length;
      for (const opinion of await claimOpinions(ctx.db, owner, tier, width - busy)) {
        const working = work(opinion).catch(console.error);
        inHand.set(
          opinion,
          working.finally(() => inHand.delete(opinion)),
        );
      }
    }
  }

  const stopPolling = startPolling(ctx, POLL_MS, claim);
  const renewal = setInterval(() => {
    const ids = [...inHand.keys()].map(({ id }) => id);
    if (ids.length > 0) renewOpinions(ctx.db, owner, ids).catch(console.error);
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
