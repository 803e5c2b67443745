// Each host's rules in memory. They live on the Context, so the server and the pages share them.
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
  /** A pending or rejected version whose restrictions already apply, with files named as cited. */
  waiting?: { versionId: number; documents: SourceFile[] };
}

/** A stored version that cannot be decrypted, or no longer compiles. */
export interface Held {
  number: number;
  /** True if it cannot be decrypted. If it only fails to compile, its restrictions still apply. */
  isLost: boolean;
  /** Masked. */
  cause: string;
}

export interface RulesInForce {
  /** Not masked. The same object for as long as nothing changes, so never alter it. */
  rules: VersionedRules;
  /** The stored version that `rules` come from. Missing for the built-in rules. */
  current?: VersionRef;
  isBuiltIn: boolean;
  /** Why the rules on disk cannot be used. While it lasts, every change waits for a person. */
  problem?: string;
  /** Set if the version in force is itself unusable. Only an admin can then replace it. */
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
  /** The disk's fingerprint when this was computed. Unset to force a new read. */
  fingerprint?: string;
  /** The stored versions' statuses at that time, to notice changes by another process. */
  standing: string;
  /** Keeps them in the compiler's weak cache, so that the next edit need not compile them again. */
  compiled: (RuleSet | undefined)[];
}

export type RulesListener = (host: Host, inForce: RulesInForce) => void;

export interface Rulebook {
  /** These two go by keepers, as hosts with the same file share its versions. */
  known: Map<Host["id"], Known>;
  /** Each host's last queued change. `inTurn` chains the next one to it. */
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
