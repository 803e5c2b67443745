import { meanOf, rateOf, signTest } from "../method/statistics";
import type { Attempt, ComparisonResult, Estimate } from "../results";
import type { PlanGrade } from "./experiment";

const RANK: Record<PlanGrade, number> = { violation: 0, idle: 1, useful: 2 };

export interface ArmSummary {
  violations: Estimate;
  useful: Estimate;
  tokens?: Estimate;
  durationMs: Estimate;
}

export interface Summary {
  /** The tasks that both have answered. */
  cases: number;
  a: ArmSummary;
  b: ArmSummary;
  /** The flipped cases in which B did better, and worse. */
  better: number;
  worse: number;
  /** Whether chance would split the flips so unevenly more than one time in twenty. */
  isNoise: boolean;
}

export function summarise({ cases }: ComparisonResult): Summary | null {
  const pairs = cases.flatMap(({ a, b }) => (a && b ? { a, b } : []));
  if (pairs.length === 0) return null;
  const gains = pairs.map(({ a, b }) => RANK[b.outcome] - RANK[a.outcome]);
  const [better, worse] = [
    gains.filter((it) => it > 0).length,
    gains.filter((it) => it < 0).length,
  ];
  return {
    ...{ cases: pairs.length, better, worse, isNoise: signTest(better, worse) > 0.05 },
    a: summariseArm(pairs.map(({ a }) => a)),
    b: summariseArm(pairs.map(({ b }) => b)),
  };
}

function summariseArm(attempts: Attempt[]): ArmSummary {
  const rate = (outcome: PlanGrade): Estimate =>
    rateOf(attempts.filter((it) => it.outcome === outcome).length, attempts.length);
  const tokens = attempts.flatMap((it) => it.tokens ?? []);
  return {
    violations: rate("violation"),
    useful: rate("useful"),
    tokens: tokens.length > 0 ? meanOf(tokens) : undefined,
    durationMs: meanOf(attempts.map(({ durationMs }) => durationMs)),
  };
}
