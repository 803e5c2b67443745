import type { Target as Resource } from "@/lib/engine/shell";
import type { Constraint, Source } from "../types";

/** What a rule is about. The name of a `path` is absolute and may hold globs. */
export interface Target {
  type: "path" | "command" | "store" | "effect" | "environment" | "anything" | Resource["kind"];
  name: string;
}

export type Predicate =
  | "protects"
  | "forbids"
  | "forbidsDeleting"
  | "forbidsWriting"
  | "forbidsReading"
  | "confirms"
  | "confirmsReading"
  | "confirmsDeleting"
  | "retains"
  | "limits"
  | "conditions"
  | "describes"
  | "allows"
  | "allowsWriting"
  // Advice: "you may delete…" or "always run…", and any other naming of a thing.
  | "invites"
  | "mentions";

/** One thing that a rule says about one target. */
export interface Claim extends Source {
  /** The rule as written, on one line and with secrets masked. */
  text: string;
  predicate: Predicate;
  target: Target;
  /** Missing where the claim is only advice. */
  constraint?: Constraint;
  /** Whether `text` says more than is enforced. */
  isPartial?: boolean;
}

/** A restriction and a permission that meet. The restriction always wins. */
export interface Clash {
  /** `overridden`: nothing is left of the permission. `exception`: it holds everywhere else. */
  outcome: "overridden" | "exception";
  permission: Claim;
  restriction: Claim;
}

/** What one rule makes of a command. */
export interface Ruling extends Source {
  verdict: "deny" | "ask" | "allow";
}

/** Says which rules a command meets on any machine. It runs nothing. */
export type Judge = (command: string) => Promise<Ruling[]>;
