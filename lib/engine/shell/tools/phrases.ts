// A short way to describe a tool whose subcommands alone say what it does.
import { acts, OPAQUE, REPORTS, type Spec } from "./spec";

/** Each is a list of subcommands, separated by commas: `"status, job|node list"`. */
interface Phrases {
  reads?: string;
  reveals?: string;
  changes?: string;
  restarts?: string;
  stops?: string;
  deletes?: string;
}

/** Any other subcommand is unknown, and so is any option that `rest` does not list. */
export function phrased(resource: string, phrases: Phrases, rest: Spec = {}): Spec {
  const behaviours: Record<keyof Phrases, Spec> = {
    reads: REPORTS,
    reveals: { secret: `the settings of a ${resource}` },
    changes: acts("Changes", resource),
    restarts: acts("Starts or restarts", resource),
    stops: acts("Stops", resource, "outage"),
    deletes: acts("Deletes", resource, "data-loss"),
  };
  const root: Spec = { flags: "", ...OPAQUE, ...rest };
  for (const [kind, behaviour] of Object.entries(behaviours)) {
    for (const phrase of phrases[kind as keyof Phrases]?.split(", ") ?? [])
      add(root, phrase.split(" "), behaviour);
  }
  return root;
}

function add(spec: Spec, [words, ...rest]: string[], behaviour: Spec): void {
  if (words === undefined) return void Object.assign(spec, { opaque: false }, behaviour);
  for (const word of words.split("|"))
    add(((spec.commands ??= {})[word] ??= { ...OPAQUE }), rest, behaviour);
}
