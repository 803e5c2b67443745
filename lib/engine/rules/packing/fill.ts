// Shares out the room between the sections.
import type { CountTokens } from "@/lib/base";
import type { Weights } from "../settings/weights";
import type { Passage, Section } from "../types";
import { FIDELITIES, type Fidelity } from "./condense";
import type { Draft } from "./draft";

export interface Filled {
  section: Section;
  /** Empty if nothing of it is sent beyond the core. */
  text: string;
  /** Why that is less than the whole section, if it is. */
  why?: "did_not_fit" | "muted";
  tokens: number;
}

interface Slot {
  draft: Draft;
  fidelity?: Fidelity;
  examples: Passage[];
  tokens: number;
}

/**
 * Each tier, ranked within itself, gets all that fits before the next gets any. `wanted` is the
 * fidelity that the task's risk calls for, which a tier's sections reach before one goes beyond it.
 */
export function fill(
  tiers: Draft[][],
  room: number,
  wanted: Fidelity,
  weights: Weights,
  countTokens: CountTokens,
): Filled[] {
  let used = 0;
  function grow(slot: Slot, change: Partial<Slot>, limit: number): boolean {
    const { fidelity, examples } = { ...slot, ...change };
    const tokens = countTokens(slot.draft.write(fidelity, examples));
    if (used + tokens - slot.tokens > Math.max(limit, used)) return false;
    used += tokens - slot.tokens;
    Object.assign(slot, change, { tokens });
    return true;
  }
  function addRules(slots: Slot[], most: Fidelity, limit: number): void {
    const fidelities = FIDELITIES.slice(FIDELITIES.indexOf(most));
    for (const slot of slots) fidelities.some((fidelity) => grow(slot, { fidelity }, limit));
  }
  function addExamples(slots: Slot[], limit: number): void {
    // An example without the constraints beside it could teach what they forbid.
    for (const slot of slots.filter(({ fidelity }) => fidelity)) {
      for (const it of dueExamples(slot.draft).filter((it) => !slot.examples.includes(it))) {
        grow(slot, { examples: [...slot.examples, it] }, limit);
      }
    }
  }
  // With no share, examples are left out by choice.
  const dueExamples = (draft: Draft): Passage[] => (weights.examples > 0 ? draft.examples : []);

  const shared = Math.min(room, Math.round(room * (weights.rules + weights.examples)));
  function fillTier(drafts: Draft[]): Slot[] {
    const slots: Slot[] = drafts.map((draft) => ({ draft, examples: [], tokens: 0 }));
    const [start, left] = [used, room - used];
    addRules(slots, "constraints", start + left * weights.constraints);
    addRules(slots, wanted, Math.min(shared, start + left * weights.rules));
    addExamples(slots, Math.min(shared, used + left * weights.examples));
    // The shares only decide who goes short. What one side leaves goes to the other.
    addRules(slots, wanted, shared);
    addExamples(slots, shared);
    addRules(slots, "full", shared);
    return slots;
  }

  return tiers.flatMap(fillTier).map(({ draft, fidelity, examples, tokens }): Filled => {
    const { section, write, hasMuted } = draft;
    const text = write(fidelity, examples);
    const due = dueExamples(draft);
    if (text !== write("full", due)) return { section, text, tokens, why: "did_not_fit" };
    const isMuted = hasMuted || due.length < draft.examples.length;
    return { section, text, tokens, why: isMuted ? "muted" : undefined };
  });
}
