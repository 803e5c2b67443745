import { MINUTE_MS } from "@/lib/base/time";
import type { Context } from "@/lib/platform/context";
import type { OpenModel } from "@/lib/platform/models";
import { readLimits } from "./limits";

/** The planner's model, or another, as the settings have it. With another window, it would reload. */
export async function openModel(
  ctx: Context,
  signal?: AbortSignal,
  other: { name?: string; window?: number; think?: boolean } = {},
): Promise<OpenModel> {
  const { contextWindow, modelMinutes, keepLoadedMinutes } = await readLimits(ctx.db);
  const { name, think, window = contextWindow } = other;
  const timeoutMs = modelMinutes * MINUTE_MS;
  return ctx.models.open({ name, window, think, timeoutMs, keepLoadedMinutes }, signal);
}

export function isPlannerWeak({ models }: Context): boolean {
  const status = models.status();
  return status.state === "ready" && status.weak;
}
