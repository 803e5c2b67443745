import type { PackedSection, RuleSet, Selection } from "@/lib/engine/rules";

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

/** Which sections a prompt held, and where. Stored, so only add to it. */
export interface Layout {
  window: number;
  countsExactly: boolean;
  task?: { type?: string; via: Selection["via"]; risk: Selection["risk"] };
  /** How many times critical rules appear. */
  repeats?: number;
  sections: {
    /** The section's tag, such as `R3`. */
    id: string;
    sectionId?: string;
    file?: string;
    title: string;
    startLine: number;
    endLine: number;
    tokens: number;
    hard: boolean;
    /** Tokens from the start of the prompt; null for a section that was left out. */
    offset: number | null;
    form: PackedSection["form"];
    why?: PackedSection["why"];
  }[];
}
