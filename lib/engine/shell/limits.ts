import { formatNumber } from "@/lib/base";

/** What one check may spend. The manual states these. */
export const LIMITS = {
  characters: { most: 100_000, of: "characters in a command or script" },
  nesting: { most: 40, of: "levels of nesting" },
  steps: { most: 50_000, of: "commands followed" },
  braces: { most: 10_000, of: "words from one brace expansion" },
  expansion: { most: 32_000_000, of: "characters of expanded text" },
  files: { most: 250_000, of: "files looked at" },
  listings: { most: 500, of: "listings" },
  seconds: { most: 10, of: "seconds for one check" },
} as const;

export type Limit = keyof typeof LIMITS;

export function pastLimit(limit: Limit): string {
  const { most, of } = LIMITS[limit];
  return `Goes past the limit of ${formatNumber(most)} ${of}. Split it into smaller commands.`;
}

export function enforce(limit: Limit, amount: number): void {
  if (amount > LIMITS[limit].most) throw new Error(pastLimit(limit));
}
