// Puts on record what the rules settled by themselves. That follows the answer, so no request waits for the disk.
import { setImmediate } from "node:timers/promises";
import { BelayError } from "@/lib/base";
import { type CallRecord, type FromCluster, storeCall } from "@/lib/operations/hooks";
import type { Context } from "@/lib/platform/context";
import { startChore } from "@/lib/platform/jobs";

const EVERY_MS = 1000;
const IN_ONE_TRANSACTION = 20;
/** Past this, requests are refused, as none may pass that cannot be recorded. */
const MOST_WAITING = 2000;

type Origin = FromCluster & { fate: string };

interface Recorder {
  add(record: CallRecord, origin: Origin): void;
  stop(): Promise<void>;
}

export function startRecorder(ctx: Context): Recorder {
  const waiting: [CallRecord, Origin][] = [];

  async function write(): Promise<void> {
    if (waiting.length === 0) return;
    for (let left = waiting.length; left > 0; left -= IN_ONE_TRANSACTION) {
      const batch = waiting.slice(0, IN_ONE_TRANSACTION);
      await ctx.db.$transaction(async (tx) => {
        for (const [record, origin] of batch) await storeCall(tx, { id: null }, record, origin);
      });
      waiting.splice(0, batch.length);
      await setImmediate();
    }
    ctx.announce("state");
  }

  const chore = startChore(ctx, { everyMs: EVERY_MS, round: write, finish: write });
  return {
    add(record, origin) {
      if (waiting.length >= MOST_WAITING) {
        const why = `${MOST_WAITING} requests wait to be put on record, which is the limit.`;
        throw new BelayError("unavailable", `${why} Send fewer, or check Belay's disk.`);
      }
      waiting.push([record, origin]);
    },
    stop: chore.stop,
  };
}
