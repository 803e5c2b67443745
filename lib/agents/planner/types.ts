import type { RuleSet, Selection } from "@/lib/engine/rules";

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
  /** Worded by Belay, never by the model. */
  fate: string;
  output: string;
  outcome: "looked" | "changed" | "refused";
  /** Only its fate is shown. It still cannot be proposed again. */
  isForgotten?: boolean;
}

/** Text that bears on the task, and that nobody vouches for. */
export interface Data {
  label: string;
  text: string;
}

export interface Choices {
  actions: Action[];
  mayWriteCommand: boolean;
  mayFinish: boolean;
}

/** All that the planner is told. Every text in it is already masked. */
export interface Brief extends Choices {
  task: string;
  rules: RuleSet;
  hostFacts: string[];
  history: PastStep[];
  data?: Data[];
  /** Whether an earlier context of the run was dropped. */
  isFresh?: boolean;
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
