import type { Context } from "@/lib/platform/context";
import { type JobKind, sleepUntil } from "@/lib/platform/jobs";
import { advanceRun } from "./advance";

/** Carries each due run as far as it can go. A local host's runs are left to that host's machine. */
export function runJobs(ctx: Context): JobKind<"job"> {
  const inReach = { run: { host: { kind: { not: "local" } } } } as const;
  return {
    table: "job",
    task: "advance",
    pollMs: 250,
    due: (now) => ({ dueAt: { lte: now }, ...(ctx.config.distantHome && inReach) }),
    work: async (job, halt) => sleepUntil(ctx.db, job, await advanceRun(ctx, job.runId, halt)),
  };
}
