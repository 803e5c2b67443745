// Shares out the room between the sections that a task needs.
import type { CountTokens } from "@/lib/text/tokens";
import type { Weights } from "../settings/weights";
import type { Passage, Section } from "../types";
import { FIDELITIES, type Fidelity } from "./condense";
import type { Draft } from "./draft";

export interface Filled {
  section: Section;
  /** Empty if nothing of it is sent beyond the core. */
  text: string;
  /** Why that is less than the whole section, if it is. */
  why?: "did_not_fit" | "muted" | "risk";
}

interface Slot {
  draft: Draft;
  fidelity?: Fidelity;
  examples: Passage[];
  tokens: number;
}

/** `drafts` are ranked. `wanted` is the fidelity that the task's risk calls for. */
export function fill(
  drafts: Draft[],
  room: number,
  wanted: Fidelity,
  weights: Weights,
  countTokens: CountTokens,
): Filled[] {
  const slots: Slot[] = drafts.map((draft) => ({ draft, examples: [], tokens: 0 }));
  let used = 0;
  function grow(slot: Slot, change: Partial<Slot>, limit: number): boolean {
    const { fidelity, examples } = { ...slot, ...change };
    const tokens = countTokens(slot.draft.write(fidelity, examples));
    if (used + tokens - slot.tokens > Math.max(limit, used)) return false;
    used += tokens - slot.tokens;
    Object.assign(slot, change, { tokens });
    return true;
  }
  function addRules(limit: number): void {
    const fidelities = FIDELITIES.slice(FIDELITIES.indexOf(wanted));
    for (const slot of slots) fidelities.some((fidelity) => grow(slot, { fidelity }, limit));
  }
  function addExamples(limit: number): void {
    // An example without the constraints beside it could teach what they forbid.
    for (const slot of slots.filter(({ fidelity }) => fidelity)) {
      for (const it of slot.draft.examples) grow(slot, { examples: [...slot.examples, it] }, limit);
    }
  }

  const shared = Math.min(room, Math.round(room * (weights.rules + weights.examples)));
  for (const slot of slots) grow(slot, { fidelity: "constraints" }, room * weights.constraints);
  addRules(room * weights.rules);
  addExamples(Math.min(shared, used + room * weights.examples));
  // What the examples leave of their share goes to the rules.
  addRules(shared);

  return slots.map(({ draft, fidelity, examples }) => {
    const { section, write, hasMuted } = draft;
    const text = write(fidelity, examples);
    // With no share, examples are left out by choice.
    const due = weights.examples > 0 ? draft.examples : [];
    if (text !== write(wanted, due)) return { section, text, why: "did_not_fit" };
    if (hasMuted || due.length < draft.examples.length) return { section, text, why: "muted" };
    return { section, text, why: text === write("full", due) ? undefined : "risk" };
  });
}
