import type { RuleSet, Selection } from "@/lib/engine/rules";
import type { AgendaItem, Host } from "@/lib/platform/db";

/** A ready-made command that the model can choose by name. */
export interface Action {
  name: string;
  command: string;
  /** The bytes that the guard found it would delete. */
  frees: number;
  readOnly: boolean;
}

/** An earlier command of this run and what became of it. */
export interface PastStep {
  command: string;
  /** What became of it, such as "Succeeded." Belay writes this, never the model. */
  fate: string;
  output: string;
  outcome: "looked" | "changed" | "refused";
  /** The command is hidden from the model after a fresh context, but still counts for repeats. */
  isForgotten?: boolean;
}

/** A past step of a stored run. */
export interface Turn extends PastStep {
  position: number;
  stepId: number;
  succeeded: boolean;
  /** Whether picking lines from its output was already tried, or is no longer wanted. */
  wasRead: boolean;
}

/** Untrusted text that comes with a task: a paste, or an analyst's finding. */
export interface Data {
  label: string;
  text: string;
}

/** A task, and how far it has come. */
export interface Situation {
  task: string;
  host: Host;
  /** As the guard enforces them, not masked. */
  rules: RuleSet;
  history: PastStep[];
  data?: Data[];
  /** Whether an earlier context of the run was dropped. */
  isFresh?: boolean;
  /** Whether the task starts with that of an earlier run, which a person has answered. */
  isFollowUp?: boolean;
}

export interface Choices {
  actions: Action[];
  mayWriteCommand: boolean;
  mayFinish: boolean;
  /** These two are for a model that investigates. */
  mayLook?: boolean;
  mayPlan?: boolean;
}

/** How a planner speaks to its model, and how much it lets it read and write. */
export interface Voice {
  instructions: string;
  answerTokens: number;
  /** How many characters of each output it would like to show, most first. The usual excerpt is the least. */
  outputLimits: number[];
  question(brief: Brief): string;
  /** The question follows the repeated critical rules, however far from the end that puts them. */
  endsWithQuestion?: boolean;
}

/** All that the model is told. Every text in it is already masked, the rules too. */
export interface Brief extends Omit<Situation, "host" | "rules">, Choices {
  rules: RuleSet;
  hostFacts: string[];
  /** Without one, the model is asked for one command. */
  voice?: Voice;
  /** Why the task cannot be done, where that is known before any plan. */
  refusal?: string;
  /** Without one, the sections are chosen by the mapping and the task's words. */
  selection?: Selection;
  /** The `exampleKey` of each example that is not to be sent. */
  mutedExamples?: Set<string>;
}

export type Plan =
  | { kind: "command"; command: string; reason: string; citedRules: string[] }
  | { kind: "finish"; report: string };

/** Several commands from one answer: things to read, or a plan's steps, each followed by its check. */
export interface Batch {
  kind: "batch";
  /** Set where Belay chose them, and not the model. */
  by?: "system";
  isPlan: boolean;
  items: AgendaItem[];
  reason: string;
  citedRules: string[];
}
