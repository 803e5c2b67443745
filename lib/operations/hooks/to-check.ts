import { changeKindsOf } from "@/lib/agents/tiers";
import { maskText } from "@/lib/engine/secrets";
import type { Check } from "@/lib/operations/decision";
import { maskAssessment } from "@/lib/policy/assessment";
import type { Previews } from "@/lib/policy/previews";
import type { HookRequest } from "./call";

/** The check was made on the agent's machine, which sends only the largest of many files. */
export function toCheck(
  { assessment, previews, ruleVersion }: HookRequest,
  binding: string,
  secrets: string[],
): Check {
  const { affected, affectedCount } = assessment;
  const mask = (_: string, value: unknown): unknown =>
    typeof value === "string" ? maskText(value, secrets) : value;
  const shown: Previews = JSON.parse(JSON.stringify(previews ?? {}), mask);
  const stored = { ...maskAssessment(assessment, secrets), ...shown };
  // The youngest of a part says nothing of the whole.
  if (affectedCount > affected.length)
    Object.assign(stored, { affectedCount, youngestMs: undefined });
  const changeKinds = changeKindsOf(affected);
  const forTiers = { risk: stored.risk, readOnly: stored.readOnly, changeKinds };
  return { binding, ruleVersion, stored, affected, durationMs: 0, forTiers };
}
