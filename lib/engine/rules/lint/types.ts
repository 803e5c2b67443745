import type { CountTokens } from "@/lib/base";
import type { Judge } from "../graph/types";
import type { Passage, Section, Source } from "../types";

export type LintSeverity = "error" | "warning" | "note";

/** Every check, by the name that scripts and settings know it by. */
export const CHECKS = {
  invalid: "error",
  "skipped-import": "error",
  "unclosed-block": "error",
  "hidden-character": "error",
  contradiction: "error",
  "example-breaks-rule": "error",
  unsettled: "warning",
  "buried-critical": "warning",
  "file-too-long": "warning",
  "missing-section": "warning",
  "unmarked-danger": "warning",
  "too-many-examples": "warning",
  "unstated-permission": "note",
  "late-keyword": "note",
  "no-alternative": "note",
  "vague-wording": "note",
} as const satisfies Record<string, LintSeverity>;

export type Check = keyof typeof CHECKS;

/** Whether it is about where and how long the text is, which matters to a model but not to the guard. */
export function isAboutPosition({ check }: Pick<Finding, "check">): boolean {
  return /^(buried-critical|file-too-long|too-many-examples|late-keyword)$/.test(check);
}

export interface Finding extends Source {
  check: Check;
  severity: LintSeverity;
  message: string;
  /** What to do about it, as a sentence. */
  fix: string;
  /** How many later findings of this check in this file are not listed. */
  more?: number;
}

export interface LintReport {
  /** What is not enforced comes first, and token position last. Within those, by file and line. */
  findings: Finding[];
  /** Of all the Markdown files together. */
  tokens: number;
}

export interface Thresholds {
  /** A critical rule belongs within this many tokens of a file's start, or `tailTokens` of its end. */
  headTokens: number;
  tailTokens: number;
  fileTokens: number;
  /** The most of a file that examples may take, from 0 to 1. */
  exampleShare: number;
  /** A longer file should hold no examples. */
  exampleFileTokens: number;
  requiredSections: string[];
  /** How many findings of one check are listed for a file. */
  repeats: number;
  off: Check[];
}

export interface LintOptions {
  countTokens: CountTokens;
  /** These outrank the file's own settings. */
  thresholds?: Partial<Thresholds>;
  /** Without it, commands are not checked against the rules. */
  judge?: Judge;
  /** Holds fewer commands against the rules than usual. */
  maxCommands?: number;
}

/** A finding as a check states it. */
export type Problem = Omit<Finding, "severity" | "more"> & { severity?: LintSeverity };

/** One Markdown file, as the checks see it. */
export interface Subject {
  file: string;
  text: string;
  passages: Passage[];
  sections: Section[];
  thresholds: Thresholds;
  tokens: number;
  /** The tokens on these lines, both included. */
  tokensOn(line: number, endLine: number): number;
}
