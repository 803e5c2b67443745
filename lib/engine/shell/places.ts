// Where a call acts, when that is not simply the machine that it runs on.
import type { Call } from "./context";
import type { Invocation } from "./effects";
import { isKnown } from "./holes";

export const PLACE_KINDS = ["context", "host", "profile", "folder", "workspace", "remote"] as const;

export interface Destination {
  kind: (typeof PLACE_KINDS)[number];
  /** Null if it is not known. */
  name: string | null;
  /** A context's namespace, a host's database, a profile's region or a remote's branch. Null if not known. */
  part?: string | null;
  /** For a summary, where the action's verb does not say it: "context east, namespace shop". */
  label?: string;
}

/** Stands for the machine that a call runs on, which may itself have been reached by `ssh`. */
export const LOCALHOST = "localhost";

export function destination(kind: Destination["kind"], name?: string): Destination {
  return { kind, name: nameOrNull(name) };
}

export function nameOrNull(name?: string): string | null {
  return name && isKnown(name) ? name : null;
}

/** An empty list says that it acts where it runs, though it uses the network. */
export function actsAt({ by }: Call, ...destinations: Destination[]): void {
  if (by) by.destinations = destinations;
}

/** Those of the call, or else of the nearest call around it. Empty for this machine, and so for a push. */
export function destinationsOf(call: Invocation | undefined): Destination[] {
  if (!call) return [];
  const around = destinationsOf(call.parent);
  const own = call.destinations?.[0];
  if (!own || own.kind === "remote") return around;
  if (own.name !== LOCALHOST || around.length === 0) return call.destinations ?? [];
  return around.map((it) => (it.kind === "host" ? { ...it, part: own.part } : it));
}
