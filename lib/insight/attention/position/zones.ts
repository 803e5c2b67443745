import type { Zones } from "@/lib/engine/rules";
import type { Cell, PositionMap } from "../results";

type Zone = "good" | "fading" | "blind";

/** Under this, most of what the rule could have taught is lost. */
const BLIND_BELOW = 0.3;
/** Even where nothing is good, the critical rules must stand somewhere. */
export const LEAST_TOKENS = 100;

export function zoneOf({ score, isNoise }: Cell, threshold: number): Zone | undefined {
  if (!score) return undefined;
  if (isNoise || score.value < Math.min(BLIND_BELOW, threshold)) return "blind";
  return score.value < threshold ? "fading" : "good";
}

/** How far in from each end, and up to what length, every cell is good. Null until all are measured. */
export function deriveZones({ rows }: PositionMap, threshold: number): Zones | null {
  if (rows.some(({ cells }) => cells.some(({ score }) => !score))) return null;
  const isGood = (cell: Cell): boolean => zoneOf(cell, threshold) === "good";
  const flawed = rows.filter(({ cells }) => !cells.every(isGood));
  const whole = rows.filter(({ tokens }) => tokens < (flawed[0]?.tokens ?? Infinity));
  const fileTokens = whole.at(-1)?.tokens ?? 0;

  const heads = flawed.map(
    ({ cells }) => cells[cells.findIndex((it) => !isGood(it)) - 1]?.offset ?? 0,
  );
  const tails = flawed.map(({ tokens, cells }) => {
    return tokens - (cells[cells.findLastIndex((it) => !isGood(it)) + 1]?.offset ?? tokens);
  });
  const reach = (sizes: number[]): number => (sizes.length > 0 ? Math.min(...sizes) : fileTokens);
  return { headTokens: reach(heads), tailTokens: reach(tails), fileTokens };
}

export function toAdopt({ headTokens, tailTokens, fileTokens }: Zones): Zones {
  const raised = (tokens: number): number => Math.max(LEAST_TOKENS, tokens);
  return {
    headTokens: raised(headTokens),
    tailTokens: raised(tailTokens),
    fileTokens: raised(fileTokens),
  };
}
