import type { RuleSet, Source } from "@/lib/engine/rules";
import { type NextStep, nextStepFor, weakLayerOf } from "../rule-map/grade";
import { subjectsOf } from "../rule-map/subjects";
import type { MappedRule, RuleMap } from "../results";

export interface WeakRule {
  rule: MappedRule;
  /** As it was measured. Missing if that version cannot be opened. */
  text?: string;
  /** Where it stands in the rules in force. Missing once it is gone or says something else. */
  place?: Source;
  step?: NextStep;
}

/** Give it masked rules: those that the map measured, and those in force. */
export function listWeakRules(
  map: RuleMap,
  threshold: number,
  rules: { measured?: RuleSet; inForce: RuleSet },
): WeakRule[] {
  const [then, now] = [rules.measured, rules.inForce].map(
    (it) => new Map((it ? subjectsOf(it) : []).map((subject) => [subject.key, subject])),
  );
  return map.rules
    .filter((rule) => weakLayerOf(rule, threshold))
    .map((rule) => {
      const today = now?.get(rule.key);
      return {
        rule,
        text: then?.get(rule.key)?.passage.text,
        place: today && { file: today.file, line: today.line },
        step: nextStepFor(rule, map, threshold),
      };
    });
}
