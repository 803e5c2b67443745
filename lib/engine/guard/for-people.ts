// What the guard adds for the people who are asked. Commands that need nobody are spared the work.
import { APPROVERS } from "@/lib/engine/rules";
import type { Effect } from "@/lib/engine/shell";
import type { Assessment } from "./assessment";
import type { Case, Concern } from "./concern";
import { findDeciders, strictestOf } from "./deciders";
import { findTarget } from "./target";

type ForPeople = Pick<Assessment, "deciders" | "target">;

/** `raised` is what the checks hold against the command, and `open` what no permission covers. */
export async function addForPeople(
  assessment: Assessment,
  theCase: Case,
  raised: Concern[],
  open: Effect[],
): Promise<void> {
  const deciders = await findDeciders(theCase, raised, open);
  if (deciders) assessment.deciders = deciders;
  const target = findTarget(theCase);
  if (target) assessment.target = target;
}

/** For two readings of one command, of which `first` has the stricter verdict. */
export function combineForPeople(first: Assessment, second: Assessment): ForPeople {
  if (first.verdict !== "ask" || second.verdict !== "ask") return {};
  const named = [first, second].flatMap((it) => it.deciders ?? APPROVERS);
  return {
    deciders: first.deciders || second.deciders ? strictestOf(named) : undefined,
    target: first.target ?? second.target,
  };
}

/** These hold words of the command. Half masked they would be of no use, so they are left out. */
export function maskForPeople({ target }: ForPeople, mask: (text: string) => string): ForPeople {
  return target !== undefined && mask(target) !== target ? { target: undefined } : {};
}
