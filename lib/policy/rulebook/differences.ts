import { each, inSlices } from "@/lib/base";
import {
  compareSteps,
  type Comparison,
  type Constraint,
  type Difference,
  notImpliedSteps,
  type RuleSet,
  statedConstraints,
} from "@/lib/engine/rules";
import { maskCommand, maskText } from "@/lib/engine/secrets";

export function compareRules(before: RuleSet | undefined, after: RuleSet): Promise<Comparison> {
  return inSlices(compareSteps(before ? statedConstraints(before) : [], statedConstraints(after)));
}

/** Counts constraints by meaning: one that the other version implies is not added or removed. */
export async function countChanges(
  before: RuleSet | undefined,
  after: RuleSet,
): Promise<{ added: number; removed: number }> {
  const [was, is] = [before ? statedConstraints(before) : [], statedConstraints(after)];
  const added = await inSlices(notImpliedSteps(is, was));
  const removed = await inSlices(notImpliedSteps(was, is));
  return { added: added.length, removed: removed.length };
}

/** Masks them for a page, since a command or a store's address can hold a password. */
export function maskDifferences(differences: Difference[]): Promise<Difference[]> {
  const mask = (key: string, value: unknown): unknown =>
    key === "command" || key === "store"
      ? maskCommand(String(value)).masked
      : key === "quote" || key === "name"
        ? maskText(String(value))
        : value;
  return inSlices(
    each(differences, ({ change, constraint }) => {
      return { change, constraint: JSON.parse(JSON.stringify(constraint), mask) as Constraint };
    }),
  );
}
