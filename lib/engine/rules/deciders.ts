// `decided_by` says who answers when a statement or an environment makes a command wait.
import { type Field, mistake } from "./fields";
import type { Constraint } from "./types";

export const KEYBOARD = "keyboard";
export const APPROVERS = "approvers";
export const GROUP_NAME = /^[a-z\d][a-z\d_-]{0,39}$/;

export function isGroup(decider: string): boolean {
  return decider !== KEYBOARD && decider !== APPROVERS;
}

export function asksPerson({ kind }: Constraint): boolean {
  return kind.startsWith("confirm") || kind === "ask_effect";
}

export function withDecider(constraint: Constraint, field?: Field): Constraint {
  if (!field) return constraint;
  if (!asksPerson(constraint) && constraint.kind !== "environment") {
    const fix = 'Put it on an "ask", a "confirm" or an "environment".';
    throw mistake(field, `"decided_by" does not go with a statement that asks nobody. ${fix}`);
  }
  const decidedBy = field.value.toLowerCase();
  if (decidedBy === KEYBOARD && constraint.kind === "environment" && constraint.proof)
    throw mistake(field, `nobody signs in at the keyboard. Remove this or "high_risk_needs".`);
  if (GROUP_NAME.test(decidedBy)) return { ...constraint, decidedBy };
  const fix = "Write keyboard, approvers, or the name of one group from Settings → People.";
  throw mistake(field, `"${field.value}" is not one decider. ${fix}`);
}

/** Leaving a decision to the keyboard takes it from the team, and so is a kind of permission. */
export function withoutKeyboard(constraint: Constraint): Constraint {
  if (constraint.decidedBy !== KEYBOARD) return constraint;
  const { decidedBy, ...rest } = constraint;
  return rest;
}

/** Whether a command that meets `a` needs all the people that it would need under `b`. */
export function needsAsMany(a: Constraint, b: Constraint): boolean {
  if (!asksPerson(a) || a.decidedBy === b.decidedBy) return true;
  return rankOf(a) > rankOf(b);
}

/** A statement that names nobody follows its environment, which may leave it to the keyboard. */
function rankOf({ decidedBy }: Constraint): number {
  const rank = [KEYBOARD, undefined, APPROVERS].indexOf(decidedBy);
  return rank === -1 ? Infinity : rank;
}

export function describeDecider({ decidedBy }: Constraint): string | undefined {
  if (decidedBy === undefined) return undefined;
  if (decidedBy === KEYBOARD) return "The person at the keyboard decides.";
  return decidedBy === APPROVERS ? "An approver decides." : `The group ${decidedBy} decides.`;
}
