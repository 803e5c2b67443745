import type { Measurement } from "@/lib/platform/db";

export const PAGES = {
  map: "/attention",
  position: "/attention/position",
  comparison: "/attention/compare",
  study: "/attention/study",
  truncation: "/attention/truncation",
  cuts: "/attention/cuts",
};

export function measurementHref(
  it: Pick<Measurement, "id" | "kind" | "hostId" | "stepId">,
): string {
  if (it.kind === "influence") return `/attention/why/${it.stepId}?id=${it.id}`;
  return `${PAGES[it.kind]}?host=${it.hostId}&id=${it.id}`;
}

/** A map's page, with the detail of one rule open under the picture. */
export function openRuleHref(
  { id, hostId }: Pick<Measurement, "id" | "hostId">,
  key: string,
): string {
  return `${measurementHref({ id, hostId, kind: "map", stepId: null })}&rule=${key}`;
}
