import type { PastStep } from "./types";

/** No change is proposed twice, and a look only after the host has changed. */
export function isRepeat(command: string, history: PastStep[]): boolean {
  const last = history.findLastIndex((step) => step.command === command);
  if (last === -1) return false;
  const wasLook = history[last]?.outcome === "looked";
  return !wasLook || !history.slice(last + 1).some(({ outcome }) => outcome === "changed");
}
