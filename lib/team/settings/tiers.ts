import type { Tx } from "@/lib/platform/db";
import { readValue } from "./values";

export const VERIFY = 2;
export const REVIEW = 3;

export const PROVIDERS = ["anthropic", "openai", "ollama"] as const;

export const ANTHROPIC_URL = "https://api.anthropic.com";

// These are stored, so only add to them.

export type Reviewer = {
  provider: (typeof PROVIDERS)[number];
  model: string;
  /** Empty for Ollama, which is the planner's. */
  baseUrl: string;
  /** Null to suit the provider. */
  window: number | null;
};

export type Triggers = {
  confidenceBelow: number;
  riskFrom: number;
  onDelete: boolean;
  onPermissions: boolean;
  cpuPercent: number;
  cpuMinutes: number;
};

export type TierSettings = {
  /** Null for the one that Belay finds by itself. */
  planner: string | null;
  /** Null for the planner's. */
  verify: string | null;
  review: Reviewer | null;
  triggers: Triggers;
};

const DEFAULTS: TierSettings = {
  planner: null,
  verify: null,
  review: null,
  triggers: {
    confidenceBelow: 70,
    riskFrom: 50,
    onDelete: true,
    onPermissions: true,
    cpuPercent: 30,
    cpuMinutes: 5,
  },
};

/** The API key is stored apart, so these are safe to show and to record. */
export async function readTierSettings(tx: Tx): Promise<TierSettings> {
  return { ...DEFAULTS, ...(await readValue(tx, "tiers")) };
}
