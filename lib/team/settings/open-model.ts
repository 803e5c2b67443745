import { MINUTE_MS } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import type { OpenModel } from "@/lib/platform/models";
import { readLimits } from "./limits";

/** Opens the planner's model, or a named one. Ollama reloads a model whose window changes. */
export async function openModel(
  ctx: Context,
  signal?: AbortSignal,
  other: { name?: string; window?: number; think?: boolean } = {},
): Promise<OpenModel> {
  const { contextWindow, modelMinutes, keepLoadedMinutes } = await readLimits(ctx.db);
  const { name, think, window = contextWindow } = other;
  const timeoutMs = modelMinutes * MINUTE_MS;
  const passed = await ctx.db.plannerScore.findMany({ where: { passed: true } });
  const capable = passed.map(({ modelDigest }) => modelDigest);
  return ctx.models.open({ name, window, think, capable, timeoutMs, keepLoadedMinutes }, signal);
}
