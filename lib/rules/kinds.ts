import type { Constraint } from "./types";

export function isAllowance({ kind }: Constraint): boolean {
  return kind.startsWith("allow_");
}

/** Whether it holds commands back. A description of a tool neither does that nor allows. */
export function isRestriction(constraint: Constraint): boolean {
  return constraint.kind !== "tool" && !isAllowance(constraint);
}
