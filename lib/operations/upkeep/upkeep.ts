import { sweepCopies } from "@/lib/operations/undo";
import type { Context } from "@/lib/platform/context";
import type { Worker } from "@/lib/platform/jobs";
import { tendOwnDisk } from "./own-disk";
import { applyRetention } from "./retention";

const ROUND_MS = 60_000;

/** The chores of the data folder, now and every minute. One that fails holds up no other. */
export function startUpkeep(ctx: Context): Worker {
  const stopping = new AbortController();
  let round: Promise<void> | undefined;

  async function doChores(): Promise<void> {
    // The reserve is SQLite's, and PostgreSQL's disk is out of sight.
    if (!ctx.peers) await tendOwnDisk(ctx).catch(console.error);
    await sweepCopies(ctx).catch(console.error);
    await applyRetention(ctx, stopping.signal).catch(console.error);
  }
  function beginRound(): void {
    round ??= doChores().finally(() => (round = undefined));
  }

  const timer = setInterval(beginRound, ROUND_MS);
  beginRound();
  return {
    async stop() {
      clearInterval(timer);
      stopping.abort();
      await round;
    },
  };
}
