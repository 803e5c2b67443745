// All that a process does besides answering requests.
import { startWarming } from "@/lib/agents/planner";
import { followPlanner, startAdvisers, startSampling } from "@/lib/agents/tiers";
import { startMeasuring, startSchedule } from "@/lib/insight/attention";
import { startAnalyst, watchCharts, watchEmergencies } from "@/lib/operations/incidents";
import { startUpkeep } from "@/lib/operations/upkeep";
import { advanceRun } from "@/lib/operations/worker";
import type { Context } from "@/lib/platform/context";
import { startWorker, whileLeading, type Worker } from "@/lib/platform/jobs";
import { watchRules } from "@/lib/policy/rulebook";
import { startSender } from "@/lib/team/notifications";
import { watchHolds } from "@/lib/team/spend";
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
