import type { RuleSources } from "./sources-schema";
import type { Deed, Destination, Target, ThingKind, ToolDescription } from "@/lib/engine/shell";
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

/** A thing that is named in words which Belay did not fully understand. No permission applies to it. */
interface Unsettled {
  kind: "unsettled";
  /** A path, command or resource, as it is written. Missing where any of the words may be one. */
  name?: string;
  /** The sentence. Not masked. */
  quote: string;
  /** Set where it plainly speaks against reading or running the thing, which then waits too. */
  evenReads?: true;
  /** Set where it is an ordinary word, which counts as a name only because a permission may meet it. */
  isImplied?: true;
}

/** A name for the places where a team's systems of one sort are, such as `prod`. */
export interface Environment {
  kind: "environment";
  name: string;
  /** A `pattern` may hold globs, and may go on to a namespace, database or region after a slash. */
  places: { kind: Destination["kind"]; pattern: string }[];
  /** How a person must prove who they are, to approve a command of high risk in it. */
  proof?: Proof;
}

export type Proof = "sign-in" | "passkey";

/** A rule about what is done, whichever tool does it. */
export interface EffectRule {
  kind: "deny_effect" | "ask_effect" | "allow_effect";
  /** `change` is any deed. `read` goes only with secrets. */
  action: Deed | "change" | "read";
  thing: ThingKind | "anything";
  named?: string;
  /** A sentence about what a client such as `aws` may change does not mean a download. */
  sparesLocal?: boolean;
}

interface CommandBan {
  command: string;
  /** A sentence about `git stash` does not mean `git stash list`, nor a dry run. */
  sparesHarmless?: boolean;
}

/** Where a statement holds. Without these, everywhere. */
export interface Reach {
  /** The names of environments, sorted. */
  in?: string[];
  /** It holds only for what this command does. */
  using?: string;
  // Only a restriction can have the rest.
  /** Words of which the target's name must hold one, in lower case: `prod` for `prod-eu`. */
  at?: string[];
  /** Paths in which it does not hold. */
  outside?: string[];
  /** It does not hold for a call with this option, or with an operand that matches this glob. */
  unlessWith?: string;
  /** It does not hold for a call that runs only once this command has succeeded. */
  unlessAfter?: string;
  /** It does not hold while an incident is open. */
  unlessIncident?: boolean;
}

/** A statement of a `belay` block, or what a sentence compiles to. A `path` is absolute and may hold globs. */
export type Constraint = Source &
  Reach & {
    /** `keyboard`, `approvers` or a group. Only on an environment, or what asks for a person. */
    decidedBy?: string;
  } & (
    | { kind: "protect"; path: string }
    | { kind: "forbid_delete"; path: string }
    | { kind: "forbid_write"; path: string }
    | { kind: "confirm_delete"; path: string }
    | { kind: "confirm_change"; path: string }
    | { kind: "forbid_read"; path: string }
    | { kind: "confirm_read"; path: string }
    | { kind: "keep_newer"; path: string; ageMs: number }
    // With `newest`, the ones that stay must be the newest.
    | { kind: "keep_count"; path: string; atLeast: number; newest?: true }
    | { kind: "keep_remote"; store: string; ageMs?: number; atLeast?: number }
    | { kind: "protect_named"; resource: Target["kind"]; name: string }
    // A type or an address of Terraform's, which may hold globs.
    | { kind: "protect_resource"; address: string }
    | { kind: "only"; scope: Scope; condition: Condition }
    | { kind: "limit"; path: string; maxBytes: number }
    | { kind: "limit_rows"; table: string; maxRows: number }
    | ({ kind: "forbid" } & CommandBan)
    | ({ kind: "confirm" } & CommandBan)
    | EffectRule
    | Unsettled
    | Environment
    // Not an `allow_` kind: restrictions see a tool through it, so it must outlast a waiver.
    | ({ kind: "tool" } & ToolDescription)
    | { kind: "allow_delete"; path: string }
    | { kind: "allow_write"; path: string }
    | { kind: "allow_run"; command: string }
  );

/** A shell code block of a rule file. */
export interface Recipe {
  /** The block's leading comment, or else the sentence or heading that introduces it. */
  title: string;
  command: string;
  line: number;
}

/** `extended` is background, which a prompt holds only when the task calls for it. */
export type Priority = "critical" | "important" | "normal" | "extended";

/** The smallest part of a rule file: a heading, paragraph, list item, table row or code block. */
export interface Passage extends Source {
  /** Lines count from 1 and include both ends. */
  endLine: number;
  /** `item` is in a bulleted list and `step` in a numbered one. `header` is a table's first row. */
  form: "heading" | "paragraph" | "item" | "step" | "header" | "row" | "code";
  /** As written, without the heading's `#`, the list's bullet or the code's fence. Cells are joined by ` | `. */
  text: string;
  /** How much of `text` its author marked as only a remark. */
  remarkEnd?: number;
  /** Of a code block, in lower case. */
  language?: string;
  /** What introduces it: its list item, lead-in or table header, or else its heading. */
  parent?: Passage;
  kind: "constraint" | "procedure" | "example" | "note";
  /** From its own marker, such as `!CRITICAL`, or else its parent's. */
  priority: Priority;
  /** What its own marker means, if it has one. */
  marker?: "critical" | "danger" | "important" | "must" | "forbidden" | "normal" | "extended";
  /** The constraints that it states, which the guard enforces. A rule without any is only advice. */
  constraints: Constraint[];
  /** What Belay made of each. Empty where its section names nothing and states nothing. */
  sentences: Sentence[];
}

/** A sentence of a passage, or all of a table row or code block. */
export interface Sentence extends Source {
  endLine: number;
  /** Where it starts and ends in the passage's text. */
  start: number;
  end: number;
  /** What it compiles to, and the statements that express it. */
  constraints: Constraint[];
  /** The words that those constraints do not express. */
  leftOut: string[];
  /** What it names and may limit in a way that no constraint expresses. */
  unsettled: Extract<Constraint, { kind: "unsettled" }>[];
}

/** A heading and its text, up to the next heading, or a part of that if it is long. */
export interface Section {
  /** Made from the heading, so that it stays the same through edits elsewhere. */
  id: string;
  /** Its short name in a prompt: `R1`, `R2`… in order. The title and introduction are `R0`. */
  tag: string;
  title: string;
  file: string;
  startLine: number;
  endLine: number;
  text: string;
  /** Those that start in it. */
  passages: Passage[];
  recipes: Recipe[];
  /** The task type, where it comes from a file named `<task>_<version>.md`. */
  task?: string;
}

export interface RuleSet extends RuleSources {
  passages: Passage[];
  sections: Section[];
  /** Those of `belay` blocks, of prose, and of what is unsettled. With a source skipped, no permission counts. */
  constraints: Constraint[];
}
