import type { Tx } from "@/lib/platform/db";
import type { HostedPlanner } from "@/lib/platform/models";
import { readValue, type TierModel, type TierSettings } from "./values";

export const TIER_LABELS = { planner: "Plan", verify: "Verify", review: "Review" };
export type TierName = keyof typeof TIER_LABELS;

const HOSTED = { planner: "hostedPlanner", verify: "hostedVerify" } as const;

export const ANTHROPIC_URL = "https://api.anthropic.com";

/** API keys are stored apart, so these are safe to show and to record. */
export function readTierSettings(tx: Tx): Promise<TierSettings> {
  return readValue(tx, "tiers");
}

/** The model that an admin chose for a tier. Null for the tier's default. */
export function chosenFor(settings: TierSettings, tier: TierName): TierModel | null {
  if (tier === "review") return settings.review;
  const model = settings[tier];
  const local = model && ({ provider: "ollama", model, baseUrl: "", window: null } as const);
  return settings[HOSTED[tier]] ?? (local || null);
}

/** The reverse of `chosenFor`. */
export function storedAs(tier: TierName, chosen: TierModel | null): Partial<TierSettings> {
  if (tier === "review") return { review: chosen };
  const isLocal = chosen?.provider === "ollama";
  return { [tier]: isLocal ? chosen.model : null, [HOSTED[tier]]: isLocal ? null : chosen };
}

/** What the model service is to prefer. */
export function plannerOf(settings: TierSettings): HostedPlanner | string | null {
  return settings.hostedPlanner ?? settings.planner;
}
