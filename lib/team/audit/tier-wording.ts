import { formatList } from "@/lib/base";
import type { OpinionStatus, PassedOver } from "@/lib/platform/db";
import { VERIFY } from "@/lib/team/settings";

const STANDINGS: Record<OpinionStatus, string> = {
  pending: "is checking",
  agrees: "has no objection",
  objects: "objects",
  unsure: "is unsure",
  unset: "is not set up",
  down: "gave no answer",
  over_budget: "is over budget",
  unreadable: "gave an unreadable answer",
  dropped: "was not asked in time",
};

/** "Verify objects" */
export function describeStanding(tier: number, status: OpinionStatus): string {
  return `${nameTier(tier)} ${STANDINGS[status]}`;
}

/** Follows the words for a person's yes. Empty if they passed over no tier. */
export function describePassedOver({ overruled = [], awaited = [] }: PassedOver): string {
  const names = (tiers: number[]): string => formatList(tiers.map(nameTier));
  return (
    (overruled.length > 0 ? `, overruling ${names(overruled)}` : "") +
    (awaited.length > 0 ? `, before ${names(awaited)} had answered` : "")
  );
}

export function nameTier(tier: number): string {
  return tier === VERIFY ? "Verify" : "Review";
}
