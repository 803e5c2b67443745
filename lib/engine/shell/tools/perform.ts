import { emit, type Call } from "../context";
import type { Action, Retention, Target } from "../effects";
import { isKnown, showHoles } from "../holes";
import type { Spec } from "./spec";

/** Reports an action for which the operands alone do not say enough. */
export function perform(
  call: Call,
  { act }: { act: Action },
  names: string[],
  details: { targets?: Target[]; retention?: Retention } = {},
): undefined {
  emit(call, { kind: "act", ...act, names: names.map(showHoles), ...details });
}

/** A name that is missing, a pattern, or only known later does not say which one is meant. */
export function target(kind: Target["kind"], name?: string): Target {
  const isSaid = name === "*" || (name && isKnown(name) && !/[*?[]/.test(name));
  return { kind, name: isSaid ? name : null };
}

/** An action on the things that the operands name. */
export function onEach(
  action: { act: Action },
  targetsOf: (operand?: string) => Target[],
): Pick<Spec, "also"> {
  return {
    also: async (call, { operands }) =>
      perform(call, action, operands, {
        targets: operands.length > 0 ? operands.flatMap((it) => targetsOf(it)) : targetsOf(),
      }),
  };
}
