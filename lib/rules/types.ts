import type { ToolDescription } from "@/lib/shell/context";
import type { Target } from "@/lib/shell/effects";
import type { Schedule } from "./schedule";

/** Where a statement stands in a rule file. */
export interface Source {
  file: string;
  line: number;
}

/** What a conditional statement holds back: a command, changes to a path, or any change. */
export type Scope = { command: string } | { path: string } | "anything";

export type Condition =
  | { test: "during" | "outside"; schedule: Schedule }
  | { test: "active" | "inactive"; service: string }
  | { test: "free_below"; path: string; amount: number; unit: "percent" | "bytes" };

/** One statement of a `belay` block. A `path` is absolute and may hold globs. */
export type Constraint = Source &
  (
    | { kind: "protect"; path: string }
    | { kind: "keep_newer"; path: string; ageMs: number }
    | { kind: "keep_count"; path: string; atLeast: number }
    | { kind: "keep_remote"; store: string; ageMs?: number; atLeast?: number }
    | { kind: "protect_named"; resource: Target["kind"]; name: string }
    | { kind: "only"; scope: Scope; condition: Condition }
    | { kind: "limit"; path: string; maxBytes: number }
    | { kind: "forbid"; command: string }
    | { kind: "confirm"; command: string }
    // Not an `allow_` kind: restrictions see a tool through it, so it must outlast a waiver.
    | ({ kind: "tool" } & ToolDescription)
    | { kind: "allow_delete"; path: string }
    | { kind: "allow_run"; command: string }
  );

/** A shell code block of a rule file. */
export interface Recipe {
  /** The block's leading comment, or else the sentence or heading that introduces it. */
  title: string;
  command: string;
  line: number;
}

/** A heading and its text, up to the next heading. Lines count from 1 and include both ends. */
export interface Section {
  /** `R1`, `R2`… in file order. The file's title and introduction are `R0`. */
  id: string;
  title: string;
  startLine: number;
  endLine: number;
  text: string;
  recipes: Recipe[];
}

export interface RuleSet {
  /** The rule file's absolute path. */
  file: string;
  /** The decoded text, with `\n` line ends. */
  text: string;
  sections: Section[];
  constraints: Constraint[];
}
