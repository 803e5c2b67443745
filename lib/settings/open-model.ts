import type { Context } from "@/lib/context";
import type { OpenModel } from "@/lib/models/types";
import { MINUTE_MS, readLimits } from "./limits";

/** The planner's model as the settings have it. Opened with another window, it would reload. */
export async function openModel(ctx: Context, signal?: AbortSignal): Promise<OpenModel> {
  const { contextWindow: window, modelMinutes, keepLoadedMinutes } = await readLimits(ctx.db);
  const timeoutMs = modelMinutes * MINUTE_MS;
  return ctx.models.open({ window, timeoutMs, keepLoadedMinutes }, signal);
}
