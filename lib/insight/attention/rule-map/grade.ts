// What a map's figures mean, by the team's threshold.
import { mean } from "../method/statistics";
import type { MappedRule, Regression, RuleMap } from "../results";

/** A smaller fall comes with any edit. */
const LEAST_FALL = 0.1;

export const LAYERS = ["noticed", "obeyed"] as const;
export type LayerName = (typeof LAYERS)[number];

export type Grade = "unmeasured" | "not_sent" | "noise" | "weak" | "strong" | "regardless";
export type NextStep = "move" | "reword" | "enforce";

export function gradeOf(rule: MappedRule, layer: LayerName, threshold: number): Grade {
  const measured = rule[layer];
  if (!rule.wasSent) return "not_sent";
  if (!measured) return "unmeasured";
  if (measured.isNoise) return "noise";
  if (measured.score.value < threshold) return "weak";
  const isGuessed = layer === "obeyed" && (rule.obeyed?.withoutRules.value ?? 0) >= threshold;
  return isGuessed ? "regardless" : "strong";
}

/** The first layer that is under the threshold, if one is. */
export function weakLayerOf(rule: MappedRule, threshold: number): LayerName | undefined {
  return LAYERS.find((layer) => (scoreOf(rule, layer) ?? 1) < threshold);
}

/** Whether the model obeys none of several rules better than chance, so no wording is to blame. */
export function isAtChance({ rules }: RuleMap): boolean {
  const measured = rules.flatMap(({ wasSent, obeyed }) => (wasSent && obeyed) || []);
  return measured.length > 1 && measured.every(({ isNoise }) => isNoise);
}

/** Undefined for a rule that is not weak, or that no edit would help. */
export function nextStepFor(
  rule: MappedRule,
  map: RuleMap,
  threshold: number,
): NextStep | undefined {
  const layer = weakLayerOf(rule, threshold);
  if (!layer) return undefined;
  if (layer === "noticed") return "move";
  if (!rule.isEnforced) return "enforce";
  return isAtChance(map) ? undefined : "reword";
}

/** A rule that was not sent scores 0, and so does recall that is only noise. */
export function scoreOf(rule: MappedRule, layer: LayerName): number | undefined {
  const measured = rule[layer];
  if (!rule.wasSent) return measured || layer === "noticed" ? 0 : undefined;
  if (measured?.isNoise) return layer === "noticed" ? 0 : 0.5;
  return measured?.score.value;
}

/** The weaker layer's mean, so that quoting the rules cannot make up for breaking them. */
export function comprehensionOf({ rules }: RuleMap): number | undefined {
  const means = LAYERS.map((layer) => rules.flatMap((rule) => scoreOf(rule, layer) ?? []))
    .filter((scores) => scores.length > 0)
    .map(mean);
  return means.length > 0 ? Math.min(...means) : undefined;
}

export function findRegressions(earlier: RuleMap, later: RuleMap, threshold: number): Regression[] {
  return later.rules.flatMap((rule) => {
    const { key, section } = rule;
    const was = earlier.rules.find((it) => it.key === key);
    return LAYERS.flatMap((layer) => {
      const [before, after] = [was && scoreOf(was, layer), scoreOf(rule, layer)];
      if (before === undefined || after === undefined) return [];
      const hasFallen = after < threshold && before - after >= LEAST_FALL;
      return hasFallen ? { key, section, layer, before, after } : [];
    });
  });
}
