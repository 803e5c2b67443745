import type { Context } from "@/lib/platform/context";
import type { Chore } from "@/lib/platform/jobs";
import { plannerOf, readTierSettings } from "@/lib/team/settings";

const LOOK_MS = 30_000;

export async function switchPlanner({ db, models }: Context): Promise<void> {
  // Let a refresh that is under way end first: it uses the old choice, and a new one would join it.
  await models.refresh();
  models.prefer(plannerOf(await readTierSettings(db)));
  await models.refresh();
}

/** Keeps up with a planner that was chosen, installed or lost where this process did not see it. */
export function followPlanner(ctx: Context): Chore {
  let seen: { planner: string; at: number } | undefined;
  return {
    everyMs: LOOK_MS,
    followsChanges: true,
    async round() {
      const planner = JSON.stringify(plannerOf(await readTierSettings(ctx.db)));
      if (seen?.planner === planner && Date.now() - seen.at < LOOK_MS) return;
      seen = { planner, at: Date.now() };
      await switchPlanner(ctx);
    },
  };
}
