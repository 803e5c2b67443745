import {
  type Comparison,
  compareConstraints,
  type Difference,
  notImplied,
  statedConstraints,
} from "@/lib/rules/compare";
import type { Constraint, RuleSet } from "@/lib/rules/types";
import { maskCommand, maskText } from "@/lib/secrets/mask";

export function compareRules(before: RuleSet | undefined, after: RuleSet): Comparison {
  return compareConstraints(before ? statedConstraints(before) : [], statedConstraints(after));
}

/** By meaning: a constraint counts unless one on the other side says all that it does. */
export function countChanges(
  before: RuleSet | undefined,
  after: RuleSet,
): { added: number; removed: number } {
  const [was, is] = [before ? statedConstraints(before) : [], statedConstraints(after)];
  return { added: notImplied(is, was).length, removed: notImplied(was, is).length };
}

/** As a page may show them: a command, or the address of a store, can hold a password. */
export function maskDifferences(differences: Difference[]): Difference[] {
  const mask = (key: string, value: unknown): unknown =>
    key === "command" || key === "store"
      ? maskCommand(String(value)).masked
      : key === "quote" || key === "name"
        ? maskText(String(value))
        : value;
  return differences.map(({ change, constraint }) => {
    return { change, constraint: JSON.parse(JSON.stringify(constraint), mask) as Constraint };
  });
}
