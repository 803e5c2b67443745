import type { Budget, Price, Provider } from "@/lib/platform/db";
import { exactDollars, formatDollars } from "./money";

export const TIERS = [1, 2, 3] as const;
export type Tier = (typeof TIERS)[number];

export const TIER_NAMES: Record<Tier, string> = { 1: "Plan", 2: "Verify", 3: "Review" };

export const PROVIDER_NAMES: Record<Provider, string> = {
  ollama: "Ollama",
  anthropic: "Anthropic",
  openai: "OpenAI-compatible",
};

export function describePrice(price: Price | null): string {
  if (!price) return "no price";
  const { perMillionIn, perMillionOut, perCall } = price;
  const tokens = `${quote(perMillionIn)} in and ${quote(perMillionOut)} out per million tokens`;
  const parts = [
    ...(perMillionIn + perMillionOut > 0 ? [tokens] : []),
    ...(perCall > 0 ? [`${quote(perCall)} a call`] : []),
  ];
  return parts.join(", plus ") || "free";
}

export function describeBudgetChange(before: Budget, after: Budget): string {
  const [was, now] = [inWords(before), inWords(after)];
  const changed = Object.keys(now).filter((name) => was[name] !== now[name]);
  const changes = changed.map((name) => `${name}: ${was[name]} to ${now[name]}`);
  return changes.join(" · ") || "Nothing changed.";
}

function inWords(budget: Budget): Record<string, string> {
  return {
    "Review cap": quote(budget.reviewCap),
    "Overall cap": quote(budget.overallCap),
    "Kept for live runs": `${budget.livePercent}%`,
    "Time zone": budget.timeZone,
    "Estimate for Plan": quote(budget.planEstimate),
    "Estimate for Verify": quote(budget.verifyEstimate),
    "Estimate for Review": quote(budget.reviewEstimate),
  };
}

/** An amount that someone set is never rounded. */
function quote(nanos: number): string {
  const exact = exactDollars(nanos);
  return /\.\d{3}/.test(exact) ? `$${exact}` : formatDollars(nanos);
}
