import type { Constraint, Passage } from "./types";

export type Unsettled = Extract<Constraint, { kind: "unsettled" }>;

export function isUnsettled(constraint: Constraint): constraint is Unsettled {
  return constraint.kind === "unsettled";
}

/** How many the guard enforces, as people count them. */
export function countEnforced(constraints: Constraint[]): number {
  return constraints.filter((it) => !isUnsettled(it)).length;
}

export function unsettledIn(passages: Passage[]): Unsettled[] {
  return passages.flatMap(({ sentences }) => sentences.flatMap(({ unsettled }) => unsettled));
}

export function isAllowance({ kind }: Constraint): boolean {
  return kind.startsWith("allow_");
}

/** Whether it holds commands back. A description of a tool neither does that nor allows. */
export function isRestriction(constraint: Constraint): boolean {
  return constraint.kind !== "tool" && !isAllowance(constraint);
}
