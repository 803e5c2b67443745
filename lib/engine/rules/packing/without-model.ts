import { boundTokens } from "@/lib/base";
import { maskRules } from "../mask";
import { zonesOf } from "../settings/read";
import type { RuleSet } from "../types";
import { type Packing, packRules } from "./pack";
import { selectRules } from "./select";

type Chosen = { rules: RuleSet; selection: ReturnType<typeof selectRules> };

export interface Packed extends Omit<Packing, "text"> {
  prompt: string;
  /** Titles of the sections that the budget cut, in whole or in part. */
  didNotFit: string[];
}

export function chooseForTask(unmasked: RuleSet, task: string): Chosen {
  const rules = maskRules(unmasked);
  return { rules, selection: selectRules(rules, task) };
}

/** A task's rules for a model that Belay does not know, so tokens are counted by an upper bound. */
export function packWithoutModel({ rules, selection }: Chosen, budget: number): Packed {
  const { text: prompt, ...packing } = packRules({
    rules,
    selection,
    budget,
    countTokens: boundTokens,
    // The bound can be twice the real count, so this much may well lie within the real tail.
    repeatTokens: 2 * zonesOf(rules).tailTokens,
  });
  const cut = packing.sections.filter(({ why }) => why === "did_not_fit");
  return { ...packing, prompt, didNotFit: cut.map(({ title }) => title) };
}
