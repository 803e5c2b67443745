import type { Tx } from "@/lib/platform/db";
import { readValue, type TierSettings } from "./values";

export const VERIFY = 2;
export const REVIEW = 3;

export const ANTHROPIC_URL = "https://api.anthropic.com";

/** The API key is stored apart, so these are safe to show and to record. */
export function readTierSettings(tx: Tx): Promise<TierSettings> {
  return readValue(tx, "tiers");
}
