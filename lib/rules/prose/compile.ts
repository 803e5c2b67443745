import type { Constraint, Passage } from "../types";

/** The constraints that one passage states in words. They only ever tighten. */
export function compileProse(passage: Passage): Constraint[] {
  return passage.constraints;
}
