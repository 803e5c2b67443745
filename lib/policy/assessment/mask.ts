import { type Assessment, maskForPeople } from "@/lib/engine/guard";
import { lineAt, type RuleSet, type RuleSources } from "@/lib/engine/rules";
import { maskCommand, maskText } from "@/lib/engine/secrets";
import type { VersionedRules } from "@/lib/policy/rulebook";

import type { StoredAssessment } from "./stored";

const FILES_SHOWN = 200;

/** An assessment with its cited lines quoted, and not yet masked. */
export type Quoted = Omit<Assessment, "reasons"> & Pick<StoredAssessment, "reasons">;

export function toStored(
  assessment: Assessment,
  rules: RuleSet & Pick<VersionedRules, "waiting">,
  secrets: string[],
): StoredAssessment {
  return maskAssessment(quoteRules(assessment, rules), secrets);
}

export function quoteRules(
  assessment: Assessment,
  { waiting, ...rules }: RuleSources & Pick<VersionedRules, "waiting">,
): Quoted {
  const cited = { ...rules, documents: [...rules.documents, ...(waiting?.documents ?? [])] };
  const reasons = assessment.reasons.map((reason) => ({
    ...reason,
    quote: reason.line === undefined ? undefined : (lineAt(cited, reason)?.trim() ?? ""),
    versionId: waiting?.documents.some(({ file }) => file === reason.file)
      ? waiting.versionId
      : undefined,
  }));
  return { ...assessment, reasons };
}

export function maskAssessment(
  { calls, unread, structure, targets, changeKinds, cluster, previewable, ...assessment }: Quoted,
  secrets: string[],
): StoredAssessment {
  const mask = (text: string): string => maskText(text, secrets);
  return {
    ...assessment,
    ...maskForPeople(assessment, mask),
    summary: mask(assessment.summary),
    suggestion: assessment.suggestion && maskCommand(assessment.suggestion).masked,
    factors: assessment.factors.map((factor) => ({ ...factor, name: mask(factor.name) })),
    reasons: assessment.reasons.map((reason) => ({
      ...reason,
      message: mask(reason.message),
      quote: reason.quote && mask(reason.quote),
    })),
    affected: assessment.affected
      .toSorted((a, b) => b.bytes - a.bytes)
      .slice(0, FILES_SHOWN)
      .map((file) => ({ ...file, path: mask(file.path) })),
    affectedCount: assessment.affected.length,
    youngestMs: assessment.affected.reduce((latest, it) => Math.max(latest, it.modifiedMs), 0),
  };
}
