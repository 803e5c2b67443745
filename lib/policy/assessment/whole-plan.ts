import { strongestProof } from "@/lib/engine/guard";
import type { StoredAssessment } from "./stored";

/** A step together with the later steps of its plan, as one yes covers them all. */
export function asWholePlan(first: StoredAssessment): StoredAssessment {
  const later = first.laterSteps?.map(({ assessment }) => assessment) ?? [];
  if (later.length === 0) return first;
  const all = [first, ...later];
  const changes = all.filter(({ readOnly }) => !readOnly);
  return {
    ...first,
    risk: Math.max(...all.map(({ risk }) => risk)),
    summary: changes.map(({ summary }) => summary).join(". Then: ") || first.summary,
    reasons: changes.flatMap(({ reasons }) => reasons),
    deciders: all.flatMap(({ deciders = [] }) => deciders),
    proof: strongestProof(all.map(({ proof }) => proof)),
    affected: all.flatMap(({ affected }) => affected),
    affectedCount: all.reduce((sum, { affectedCount }) => sum + affectedCount, 0),
    youngestMs: Math.max(...all.map(({ youngestMs = 0 }) => youngestMs)),
    exact: all.every(({ exact }) => exact),
    readOnly: changes.length === 0,
  };
}
