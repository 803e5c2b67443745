import type { Context } from "@/lib/platform/context";
import type { JobKind } from "@/lib/platform/jobs";
import { coordinate } from "./coordinate";

export function analysisJobs(ctx: Context): JobKind<"analysis"> {
  return {
    table: "analysis",
    task: "analyse",
    pollMs: 2000,
    width: 1,
    due: () => ({ endedAt: null }),
    work: (analysis, halt) => coordinate(ctx, analysis, halt),
  };
}
