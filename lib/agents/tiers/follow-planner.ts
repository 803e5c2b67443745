import type { Context } from "@/lib/platform/context";
import { startPolling, type Worker } from "@/lib/platform/jobs";
import { readTierSettings } from "@/lib/team/settings";

const LOOK_MS = 30_000;

export async function switchPlanner({ models }: Context, model: string | null): Promise<void> {
  // A look that is under way goes by the old choice, and the next refresh would only join it.
  await models.refresh();
  models.prefer(model);
  await models.refresh();
}

/** Keeps up with a planner that was chosen, installed or lost where this process did not see it. */
export function followPlanner(ctx: Context): Worker {
  let seen: { planner: string | null; at: number } | undefined;
  const stop = startPolling(ctx, LOOK_MS, async () => {
    const { planner } = await readTierSettings(ctx.db);
    if (seen?.planner === planner && Date.now() - seen.at < LOOK_MS) return;
    seen = { planner, at: Date.now() };
    await switchPlanner(ctx, planner);
  });
  return { stop };
}
