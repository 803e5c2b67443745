import type { AffectedFile, Assessment, Reason } from "@/lib/guard/types";
import type { RuleSet } from "@/lib/rules/types";
import { maskText } from "@/lib/secrets/mask";

const FILES_SHOWN = 200;

/** An assessment as it is stored and shown: masked, with its cited lines quoted. */
export interface Findings extends Omit<Assessment, "reasons"> {
  reasons: (Reason & { quote?: string })[];
  /** The largest ones. */
  affected: AffectedFile[];
  affectedCount: number;
}

export function toFindings(assessment: Assessment, rules: RuleSet, secrets: string[]): Findings {
  const mask = (text: string): string => maskText(text, secrets);
  const lines = rules.text.split("\n");
  const quote = ({ line }: Reason): string | undefined =>
    line === undefined ? undefined : mask(lines[line - 1]?.trim() ?? "");

  return {
    ...assessment,
    summary: mask(assessment.summary),
    factors: assessment.factors.map((factor) => ({ ...factor, name: mask(factor.name) })),
    reasons: assessment.reasons.map((reason) => ({
      ...reason,
      message: mask(reason.message),
      quote: quote(reason),
    })),
    affected: assessment.affected
      .toSorted((a, b) => b.bytes - a.bytes)
      .slice(0, FILES_SHOWN)
      .map((file) => ({ ...file, path: mask(file.path) })),
    affectedCount: assessment.affected.length,
  };
}
