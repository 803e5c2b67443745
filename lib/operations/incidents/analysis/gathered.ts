import type { Evidence } from "@/lib/agents/analyst";

/** An item's text is cut here. */
export const TEXT_CHARACTERS = 2000;

export type Item = Omit<Evidence, "evidence_id">;
export type Gathered = Item | { missing: string };
