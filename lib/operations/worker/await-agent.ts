import { MINUTE_MS } from "@/lib/base";
import { endRun, type LoadedRun } from "@/lib/operations/runs";
import type { Context } from "@/lib/platform/context";
import { readLimits } from "@/lib/team/settings";

/** A waived hook call goes on when its agent sends it again, and lapses as a request would. */
export async function awaitAgent(
  ctx: Context,
  run: LoadedRun,
): Promise<{ until: Date } | undefined> {
  const { approvalMinutes } = await readLimits(ctx.db);
  const until = new Date(run.createdAt.getTime() + approvalMinutes * MINUTE_MS);
  if (until > new Date()) return { until };
  await ctx.transact(async (tx) => {
    if ((await tx.step.count({ where: { runId: run.id, status: "proposed" } })) === 0) return;
    const outcome = "The agent did not send the command again in time, so the waiver lapsed.";
    await endRun(tx, run.id, { status: "stopped", outcome });
  });
}
