// All that a process does besides answering requests.
import { startSchedule } from "@/lib/attention/jobs/schedule";
import { startMeasuring } from "@/lib/attention/jobs/worker";
import type { Context } from "@/lib/context";
import { startUpkeep } from "@/lib/data/upkeep";
import { startAnalyst } from "@/lib/incidents/analysis/worker";
import { watchCharts, watchEmergencies } from "@/lib/incidents/watch";
import { whileLeading } from "@/lib/jobs/lead";
import { startWorker, type Worker } from "@/lib/jobs/worker";
import { startSender } from "@/lib/notifications/sender";
import { startWarming } from "@/lib/rulebook/loading/warm";
import { watchRules } from "@/lib/rulebook/watch";
import { advanceRun } from "@/lib/runs/worker/advance";
import { watchHolds } from "@/lib/spend/holds";
import { startAdvisers } from "@/lib/tiers/advisers";
import { followPlanner } from "@/lib/tiers/follow-planner";
import { startSampling } from "@/lib/tiers/load";
import { logEvents } from "./json-logs";

export interface BackgroundOptions {
  /** Without this it only keeps its own view current, and leaves the work to other processes. */
  works: boolean;
  logsEvents?: boolean;
}

export async function startBackground(ctx: Context, options: BackgroundOptions): Promise<Worker> {
  const log = options.logsEvents ? await logEvents(ctx.db) : undefined;
  const workers = [
    watchRules(ctx),
    ...(ctx.peers ? [followPlanner(ctx)] : []),
    ...(options.works ? startWork(ctx) : []),
  ];
  const holds = watchHolds(ctx);
  return {
    async stop() {
      await Promise.all(workers.map((worker) => worker.stop()));
      await holds.stop();
      await log?.stop();
    },
  };
}

/** Every process claims rows and warms its own caches. One does the rest. */
function startWork(ctx: Context): Worker[] {
  return [
    startWorker(ctx, (runId, stopping) => advanceRun(ctx, runId, stopping)),
    startAdvisers(ctx),
    startMeasuring(ctx),
    startSender(ctx),
    startAnalyst(ctx),
    startWarming(ctx),
    ...(ctx.config.distantHome
      ? []
      : [whileLeading(ctx, "home", () => [startSampling(ctx, ["local"])])]),
    whileLeading(ctx, "chores", () => [
      startSchedule(ctx),
      startSampling(ctx, ["practice", "ssh"]),
      watchCharts(ctx),
      watchEmergencies(ctx),
      startUpkeep(ctx),
    ]),
  ];
}
