// What the guard adds for the people who are asked. Commands that need nobody are spared the work.
import { APPROVERS } from "@/lib/engine/rules";
import type { Effect } from "@/lib/engine/shell";
import type { Assessment } from "./assessment";
import type { Case, Concern } from "./concern";
import { everyDecider, findDeciders, strictestOf } from "./deciders";
import { listDeeds } from "./deeds";
import type { Policy } from "./policy";
import { demandedBy, findProof, strongestProof } from "./proof";
import { findTarget } from "./target";

type ForPeople = Pick<Assessment, "deciders" | "target" | "deeds" | "proof">;

/** `raised` is what the checks hold against the command, and `open` what no permission covers. */
export async function addForPeople(
  assessment: Assessment,
  theCase: Case,
  { raised, open, isCut }: { raised: Concern[]; open: Effect[]; isCut: boolean },
): Promise<void> {
  const deciders = await findDeciders(theCase, raised, open);
  if (deciders) assessment.deciders = deciders;
  if (!theCase.policy.opensApprovals) return;
  const isUnchecked = isCut || raised.some(({ code }) => code === "not_checked");
  const proof = isUnchecked ? demandedBy(theCase.policy.constraints) : findProof(theCase);
  if (proof) assessment.proof = proof;
  const target = findTarget(theCase);
  if (target) assessment.target = target;
  // A rehearsal shows one run of a program, and not what the next would do.
  const deeds = isCut || assessment.rehearsed ? undefined : listDeeds(theCase, raised);
  if (deeds) assessment.deeds = deeds;
}

/** A command that could not be checked may be in any environment, and meet any statement. */
export function forUnchecked(policy: Policy): ForPeople {
  const [deciders, proof] = [everyDecider(policy), demandedBy(policy.constraints)];
  return { ...(deciders && { deciders }), ...(proof && { proof }) };
}

/** For two readings of one command, of which `first` has the stricter verdict. */
export function combineForPeople(first: Assessment, second: Assessment): ForPeople {
  if (first.verdict !== "ask" || second.verdict !== "ask") return {};
  const named = [first, second].flatMap((it) => it.deciders ?? APPROVERS);
  const isSame = JSON.stringify(first.deeds) === JSON.stringify(second.deeds);
  return {
    deciders: first.deciders || second.deciders ? strictestOf(named) : undefined,
    proof: strongestProof([first.proof, second.proof]),
    target: first.target ?? second.target,
    deeds: isSame ? first.deeds : undefined,
  };
}

/** These hold words of the command. Half masked they would be of no use, so they are left out. */
export function maskForPeople(
  { target, deeds }: ForPeople,
  mask: (text: string) => string,
): ForPeople {
  const holdsSecret = (text: string): boolean => mask(text) !== text;
  return {
    ...(target !== undefined && holdsSecret(target) && { target: undefined }),
    ...(deeds?.some(holdsSecret) && { deeds: undefined }),
  };
}
