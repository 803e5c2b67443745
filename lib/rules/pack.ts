import { scoreRelevance } from "@/lib/text/relevance";
import type { RuleSet, Section } from "./types";

export const SECTION_GAP = "\n\n";

/** A section as a prompt would hold it. */
export interface Candidate extends Pick<Section, "id" | "title" | "startLine" | "endLine"> {
  text: string;
  tokens: number;
  /** It states a constraint that restricts, so no prompt goes without it. */
  hard: boolean;
}

export interface Packing {
  /** In prompt order: the hard sections, then the others, each in file order. */
  sent: Candidate[];
  leftOut: Candidate[];
}

/** The file's sections from most to least needed: the hard ones, then by relevance to the task. */
export function rankSections(
  rules: RuleSet,
  task: string,
  countTokens: (text: string) => number,
): Candidate[] {
  const restrictions = rules.constraints.filter(({ kind }) => !/^(allow_|tool$)/.test(kind));
  const scores = scoreRelevance(
    task,
    rules.sections.map(({ title, text }) => `${title}\n${text}`),
  );
  return rules.sections
    .map(({ tag: id, title, startLine, endLine, text: markdown }, index) => {
      const text = `[${id}] ${markdown.replace(/^#+\s*/, "")}${SECTION_GAP}`;
      const hard = restrictions.some(({ line }) => line >= startLine && line <= endLine);
      const candidate = { id, title, startLine, endLine, text, tokens: countTokens(text), hard };
      return { candidate, score: scores[index] ?? 0 };
    })
    .sort((a, b) => Number(b.candidate.hard) - Number(a.candidate.hard) || b.score - a.score)
    .map(({ candidate }) => candidate);
}

/** Fills the budget with whole sections, or gives null when even the hard ones do not fit. */
export function packSections(ranked: Candidate[], budget: number): Packing | null {
  const packing: Packing = { sent: [], leftOut: [] };
  let room = budget;
  for (const section of ranked) {
    const fits = section.tokens <= room;
    if (!fits && section.hard) return null;
    if (fits) room -= section.tokens;
    (fits ? packing.sent : packing.leftOut).push(section);
  }
  if (room < 0) return null;
  packing.sent.sort((a, b) => Number(b.hard) - Number(a.hard) || a.startLine - b.startLine);
  packing.leftOut.sort((a, b) => a.startLine - b.startLine);
  return packing;
}
