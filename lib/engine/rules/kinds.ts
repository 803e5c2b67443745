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

/** Whether it holds commands back. What describes a tool or an environment neither does that nor allows. */
export function isRestriction(constraint: Constraint): boolean {
  return (
    constraint.kind !== "tool" && constraint.kind !== "environment" && !isAllowance(constraint)
  );
}

export const REACH = [
  "in",
  "at",
  "using",
  "outside",
  "unlessWith",
  "unlessAfter",
  "unlessIncident",
] as const;

export function isScoped(constraint: Constraint): boolean {
  return REACH.some((key) => constraint[key] !== undefined);
}

export function permitsPath(
  constraint: Constraint,
): constraint is Extract<Constraint, { kind: "allow_delete" | "allow_write" }> {
  return constraint.kind === "allow_delete" || constraint.kind === "allow_write";
}
