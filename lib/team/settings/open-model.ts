import { BelayError, MINUTE_MS } from "@/lib/base";
import { unseal } from "@/lib/engine/secrets";
import type { Context } from "@/lib/platform/context";
import { openHostedModel, type OpenModel } from "@/lib/platform/models";
import { readLimits } from "./limits";
import { ANTHROPIC_URL, readTierSettings, TIER_LABELS, type TierName } from "./tiers";
import { readValue, type TierModel } from "./values";

/** Ollama loads a model again when its window changes. */
interface LocalOptions {
  name?: string;
  window?: number;
  think?: boolean;
}

/** Opens the planner's model, wherever it is. A hosted one keeps its own window. */
export async function openModel(
  ctx: Context,
  signal?: AbortSignal,
  { window }: Pick<LocalOptions, "window"> = {},
): Promise<OpenModel> {
  const { hostedPlanner } = await readTierSettings(ctx.db);
  // With --no-model nothing plans, and the model service says so.
  if (!hostedPlanner || ctx.models.status().state === "off")
    return openLocalModel(ctx, signal, { window });
  return openTierModel(ctx, "planner", hostedPlanner, signal);
}

/** Opens the model that an admin chose for a tier. Only Review is asked to think. */
export async function openTierModel(
  ctx: Context,
  tier: TierName,
  chosen: TierModel,
  signal?: AbortSignal,
): Promise<OpenModel> {
  const { provider, model, baseUrl } = chosen;
  const how = { window: chosen.window ?? undefined, think: tier === "review" || undefined };
  if (provider === "ollama") return openLocalModel(ctx, signal, { name: model, ...how });
  const timeoutMs = (await readLimits(ctx.db)).modelMinutes * MINUTE_MS;
  const apiKey = await readKey(ctx, tier, chosen);
  return openHostedModel({ provider, model, baseUrl, apiKey, timeoutMs, ...how });
}

/** Opens a named model in Ollama, or else the planner's, which must then be in Ollama too. */
export async function openLocalModel(
  ctx: Context,
  signal?: AbortSignal,
  other: LocalOptions = {},
): Promise<OpenModel> {
  const { contextWindow, modelMinutes, keepLoadedMinutes } = await readLimits(ctx.db);
  const { name, think, window = contextWindow } = other;
  const timeoutMs = modelMinutes * MINUTE_MS;
  const passed = await ctx.db.plannerScore.findMany({ where: { passed: true } });
  const capable = passed.map(({ modelDigest }) => modelDigest);
  return ctx.models.open({ name, window, think, capable, timeoutMs, keepLoadedMinutes }, signal);
}

export async function readKey(
  ctx: Context,
  tier: TierName,
  { provider, baseUrl }: TierModel,
): Promise<string | undefined> {
  const sealed = await readValue(ctx.db, `${tier}Key`);
  const ambient = baseUrl === ANTHROPIC_URL ? process.env.ANTHROPIC_API_KEY?.trim() : undefined;
  if (!sealed && !ambient && provider === "anthropic") {
    const message = `${TIER_LABELS[tier]} has no API key. Enter one in Settings.`;
    throw new BelayError("unavailable", message);
  }
  try {
    return sealed ? unseal(sealed, ctx.config.secret) : ambient;
  } catch (cause) {
    const message = "The API key cannot be decrypted. Enter it again in Settings.";
    throw new BelayError("unavailable", message, { cause });
  }
}
