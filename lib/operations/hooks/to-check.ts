import type { Check } from "@/lib/operations/decision";
import { maskAssessment } from "@/lib/policy/assessment";
import type { HookRequest } from "./call";

/** The check was made on the agent's machine, which sends only the largest of many files. */
export function toCheck(
  { assessment, previews, ruleVersion }: HookRequest,
  binding: string,
  secrets: string[],
): Check {
  const { affected, affectedCount } = assessment;
  const stored = { ...maskAssessment(assessment, secrets), ...previews };
  // The youngest of a part says nothing of the whole.
  if (affectedCount > affected.length)
    Object.assign(stored, { affectedCount, youngestMs: undefined });
  return { binding, ruleVersion, stored, affected, durationMs: 0 };
}
