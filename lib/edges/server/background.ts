// All that a process does besides answering requests.
import { startWarming } from "@/lib/agents/planner";
import { followPlanner, opinionJobs, sampleLoad } from "@/lib/agents/tiers";
import { measurementJobs, scheduleMaps } from "@/lib/insight/attention";
import { analysisJobs, watchCharts, watchEmergencies } from "@/lib/operations/incidents";
import { upkeep } from "@/lib/operations/upkeep";
import { discardHeldFiles, runJobs } from "@/lib/operations/worker";
import type { Context } from "@/lib/platform/context";
import { inOneProcess, startWork, type Work, type Worker } from "@/lib/platform/jobs";
import { watchRules } from "@/lib/policy/rulebook";
import { notificationJobs } from "@/lib/team/notifications";
import { watchHolds } from "@/lib/team/spend";
import { logEvents } from "./json-logs";

export interface BackgroundOptions {
  /** Without this it only keeps its own view current, and leaves the work to other processes. */
  works: boolean;
  logsEvents?: boolean;
}

export async function startBackground(ctx: Context, options: BackgroundOptions): Promise<Worker> {
  const log = startWork(ctx, options.logsEvents ? [await logEvents(ctx.db)] : []);
  const ownView = [watchRules(ctx), ...(ctx.peers ? [followPlanner(ctx)] : [])];
  const work = startWork(ctx, [...ownView, ...(options.works ? sharedWork(ctx) : [])]);
  const warming = options.works ? startWarming(ctx) : undefined;
  const holds = startWork(ctx, [watchHolds(ctx)]);
  return {
    // Work that stops may still end a model call and record events, so those two outlast it.
    async stop() {
      await Promise.all([work.stop(), warming?.stop()]);
      await holds.stop();
      await log.stop();
    },
  };
}

/** What the working processes divide among themselves. */
function sharedWork(ctx: Context): Work[] {
  return [
    runJobs(ctx),
    discardHeldFiles(ctx),
    ...opinionJobs(ctx),
    measurementJobs(ctx),
    notificationJobs(ctx),
    analysisJobs(ctx),
    ...inOneProcess(ctx, "anywhere", () => [
      scheduleMaps(ctx),
      sampleLoad(ctx, ["practice", "ssh"]),
      watchCharts(ctx),
      watchEmergencies(ctx),
      upkeep(ctx),
    ]),
    ...(ctx.config.distantHome
      ? []
      : inOneProcess(ctx, "home", () => [sampleLoad(ctx, ["local"])])),
  ];
}
