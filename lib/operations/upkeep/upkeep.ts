import { MINUTE_MS } from "@/lib/base";
import { sweepCopies } from "@/lib/operations/undo";
import type { Context } from "@/lib/platform/context";
import type { Chore } from "@/lib/platform/jobs";
import { tendOwnDisk } from "./own-disk";
import { applyRetention } from "./retention";

/** Looks after the data folder. A step that fails holds up no other. */
export function upkeep(ctx: Context): Chore {
  return {
    everyMs: MINUTE_MS,
    async round(stopping) {
      // The reserve of disk space is for SQLite. Belay cannot see PostgreSQL's disk.
      if (!ctx.peers) await tendOwnDisk(ctx).catch(console.error);
      await sweepCopies(ctx).catch(console.error);
      await applyRetention(ctx, stopping);
    },
  };
}
