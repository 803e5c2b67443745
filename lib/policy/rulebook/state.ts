// What the process knows of each host's rules. It lives on the Context, which both bundles share.
import type { Difference, RuleSet, SourceFile } from "@/lib/engine/rules";
import type { Host } from "@/lib/platform/db";

export interface VersionRef {
  id: number;
  /** Counts from 1 on each host. */
  number: number;
}

export interface VersionedRules extends RuleSet {
  /** A digest that changes with the text, and with the list of constraints. */
  version: string;
  /** The text of a pending or rejected version whose restrictions already apply, under the names that they cite. */
  waiting?: { versionId: number; documents: SourceFile[] };
}

/** A version that Belay cannot use whole. */
export interface Held {
  number: number;
  /** Nothing of it can be read. Otherwise a statement no longer compiles, and its restrictions hold. */
  isLost: boolean;
  /** Masked. */
  cause: string;
}

export interface RulesInForce {
  /** Not masked. The same object for as long as nothing changes, so never alter it. */
  rules: VersionedRules;
  /** The stored version that `rules` are. The built-in ones have none. */
  current?: VersionRef;
  isBuiltIn: boolean;
  /** Why the rules on disk cannot be used. While it lasts, every change waits for a person. */
  problem?: string;
  /** Set while the trouble is with the version in force. Only an admin can then replace it. */
  held?: Held;
  /** A newer version that waits for an admin. `loosened` is masked. */
  pending?: VersionRef & { loosened: Difference[] };
  /** The files on disk still hold this version, which an admin rejected. What it tightens applies. */
  rejected?: VersionRef & { tightenings: number };
}

export interface Known {
  inForce: RulesInForce;
  /** The sources of the version in force, of the pending one, and of what is on disk. */
  paths: string[];
  /** Of the disk when this was worked out. Empty once it must be worked out again. */
  fingerprint?: string;
  /** Of the stored versions then, which another process may change. */
  standing: string;
  /** Held here so that the next edit need not compile them again. */
  compiled: (RuleSet | undefined)[];
}

export type RulesListener = (host: Host, inForce: RulesInForce) => void;

export interface Rulebook {
  known: Map<Host["id"], Known>;
  /** The end of each host's line of changes, which are made one at a time. */
  turns: Map<Host["id"], Promise<unknown>>;
  listeners: Set<RulesListener>;
}

export function createRulebook(): Rulebook {
  return { known: new Map(), turns: new Map(), listeners: new Set() };
}

declare module "@/lib/platform/context" {
  interface Context {
    rulebook: Rulebook;
  }
}
