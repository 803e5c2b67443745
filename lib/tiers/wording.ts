import type { PassedOver } from "@/lib/db/event-types";
import type { OpinionStatus } from "@/lib/db/generated/enums";
import { formatList } from "@/lib/text/format";
import { type StoredOpinion, VERIFY } from "./opinions";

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

export function describeObjections(opinions: StoredOpinion[]): string[] {
  return opinions
    .filter(({ status }) => status === "objects")
    .map(({ tier, answer }) => `${describeStanding(tier, "objects")}: ${answer?.reason}`);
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
