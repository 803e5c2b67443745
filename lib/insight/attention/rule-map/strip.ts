// Folds a map of any length into one strip that fits a phone, from the top of the file to its end.
import type { MappedRule } from "../results";
import { type Grade, gradeOf, type LayerName, LAYERS, scoreOf } from "./grade";

export const MOST_COLUMNS = 20;

const WORST_FIRST: Grade[] = ["not_sent", "noise", "weak", "regardless", "strong", "unmeasured"];

/** One layer of a column. It stands for the weakest rule that was measured, never for a mean. */
export interface Mark {
  grade: Grade;
  score?: number;
}

export interface Column extends Record<LayerName, Mark> {
  /** Neighbours in the file. There is more than one only past `MOST_COLUMNS` rules. */
  rules: [MappedRule, ...MappedRule[]];
}

export function columnsOf(rules: MappedRule[], threshold: number): Column[] {
  const count = Math.min(rules.length, MOST_COLUMNS);
  const startOf = (column: number): number => Math.floor((column * rules.length) / count);
  return Array.from({ length: count }, (_, at) => {
    const own = rules.slice(startOf(at), startOf(at + 1)) as Column["rules"];
    const [noticed, obeyed] = LAYERS.map((layer) => weakestOf(own, layer, threshold));
    return { rules: own, noticed, obeyed } as Column;
  });
}

function weakestOf(rules: MappedRule[], layer: LayerName, threshold: number): Mark | undefined {
  const rankOf = ({ grade }: Mark): number => WORST_FIRST.indexOf(grade);
  return rules
    .map((rule): Mark => {
      const grade = gradeOf(rule, layer, threshold);
      return { grade, score: grade === "not_sent" ? undefined : rule[layer]?.score.value };
    })
    .sort((a, b) => rankOf(a) - rankOf(b) || (a.score ?? 0) - (b.score ?? 0))[0];
}

/** How many rules reach the threshold, of those that have a score in this layer. */
export function tallyOf(
  rules: MappedRule[],
  layer: LayerName,
  threshold: number,
): { passed: number; scored: number } {
  const scores = rules.flatMap((rule) => scoreOf(rule, layer) ?? []);
  return { passed: scores.filter((it) => it >= threshold).length, scored: scores.length };
}
