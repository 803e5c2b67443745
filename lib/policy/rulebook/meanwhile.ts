import type { Held } from "./state";

/** What applies while a host's rules have a problem, as a sentence. */
export function describeMeanwhile({
  current,
  held,
}: {
  current?: { number: number };
  held?: Held;
}): string {
  if (held?.isLost)
    return "Until then every change is denied, as Belay cannot tell what was forbidden.";
  const standIn = current ? `version ${current.number} applies` : "Belay's basic rules apply";
  return `Until then ${standIn}, and every change waits for a person.`;
}
