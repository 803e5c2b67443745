import {
  type Comparison,
  compareConstraints,
  type Difference,
  statedConstraints,
} from "@/lib/rules/compare";
import type { Constraint, RuleSet } from "@/lib/rules/types";
import { maskCommand } from "@/lib/secrets/mask";

export function compareRules(before: RuleSet | undefined, after: RuleSet): Comparison {
  return compareConstraints(before ? statedConstraints(before) : [], statedConstraints(after));
}

/** As a page may show them: a command, or the address of a store, can hold a password. */
export function maskDifferences(differences: Difference[]): Difference[] {
  const mask = (key: string, value: unknown): unknown =>
    key === "command" || key === "store" ? maskCommand(String(value)).masked : value;
  return differences.map(({ change, constraint }) => {
    return { change, constraint: JSON.parse(JSON.stringify(constraint), mask) as Constraint };
  });
}
