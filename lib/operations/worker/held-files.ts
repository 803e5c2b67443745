import { MINUTE_MS } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import type { Chore } from "@/lib/platform/jobs";
import { sweepHeld } from "@/lib/policy/previews";

/** Removes a saved plan, or the like, as soon as its step has run or no longer can. */
export function discardHeldFiles({ config, db }: Context): Chore {
  async function findLive(ids: number[]): Promise<number[]> {
    const steps = await db.step.findMany({
      where: {
        id: { in: ids },
        status: { in: ["proposed", "awaiting", "ready", "running"] },
        run: { endedAt: null },
      },
      select: { id: true },
    });
    return steps.map(({ id }) => id);
  }
  return {
    everyMs: MINUTE_MS,
    followsChanges: true,
    round: () => sweepHeld(config.dataDir, findLive),
  };
}
