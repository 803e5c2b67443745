import type { PastStep } from "./types";

/** The earlier step that a command would repeat. Reading again after a change is no repeat. */
export function findRepeat<Step extends PastStep>(
  command: string,
  history: Step[],
): Step | undefined {
  const earlier = history.findLast((step) => step.command === command);
  if (earlier?.outcome !== "looked") return earlier;
  const since = history.slice(history.indexOf(earlier));
  return since.some(({ outcome }) => outcome === "changed") ? undefined : earlier;
}
