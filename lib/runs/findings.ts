import type { Retry } from "@/lib/db/event-types";
import type { AffectedFile, Assessment, Reason } from "@/lib/guard/types";
import { lineAt } from "@/lib/rules/sources";
import type { RuleSet } from "@/lib/rules/types";
import { maskCommand, maskText } from "@/lib/secrets/mask";
import type { UndoOffer } from "@/lib/undo/offer";

const FILES_SHOWN = 200;

/** An assessment as it is stored and shown: masked, with its cited lines quoted. */
export interface Findings extends Omit<Assessment, "reasons" | "targets"> {
  reasons: (Reason & { quote?: string })[];
  /** The largest ones. */
  affected: AffectedFile[];
  affectedCount: number;
  retry?: Retry;
  /** These two are looked into only for a command that a person is asked about. */
  undo?: UndoOffer;
  heldOpen?: string[];
}

export function toFindings(
  { targets, ...assessment }: Assessment,
  rules: RuleSet,
  secrets: string[],
): Findings {
  const mask = (text: string): string => maskText(text, secrets);
  const quote = (reason: Reason): string | undefined =>
    reason.line === undefined ? undefined : mask(lineAt(rules, reason)?.trim() ?? "");

  return {
    ...assessment,
    summary: mask(assessment.summary),
    suggestion: assessment.suggestion && maskCommand(assessment.suggestion).masked,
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
