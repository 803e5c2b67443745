// Works through the queued analyses, one at a time. They are leased, so a crash loses none.
import { randomUUID } from "node:crypto";
import type { Context } from "@/lib/platform/context";
import {
  LEASE_MS,
  leaseFor,
  NO_LEASE,
  notLeased,
  startPolling,
  type Worker,
} from "@/lib/platform/jobs";
import { coordinate } from "./coordinate";

const POLL_MS = 2000;

export function startAnalyst(ctx: Context): Worker {
  const { analysis: rows } = ctx.db;
  const leaseOwner = randomUUID();
  const stopping = new AbortController();

  async function workOnNext(): Promise<void> {
    const free = { endedAt: null, ...notLeased() };
    const analysis = await rows.findFirst({ where: free, orderBy: { id: "asc" } });
    if (!analysis || stopping.signal.aborted) return;
    const { id } = analysis;
    const { count } = await rows.updateMany({ where: { id, ...free }, data: leaseFor(leaseOwner) });
    if (count === 0) return;

    const where = { id, leaseOwner };
    const renewal = setInterval(
      () => void rows.updateMany({ where, data: leaseFor(leaseOwner) }).catch(console.error),
      LEASE_MS / 3,
    );
    try {
      await coordinate(ctx, analysis, stopping.signal);
    } catch (error) {
      // After any other failure the lease runs out, which spaces the tries.
      if (!stopping.signal.aborted) throw error;
      await rows.updateMany({ where, data: NO_LEASE });
    } finally {
      clearInterval(renewal);
    }
  }

  const stopPolling = startPolling(ctx, POLL_MS, workOnNext);
  return {
    stop() {
      stopping.abort();
      return stopPolling();
    },
  };
}
