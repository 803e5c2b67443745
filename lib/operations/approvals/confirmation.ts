// High risk is confirmed by typing where the command acts, so that a person has read it.
import { BelayError } from "@/lib/base";
import type { StoredAssessment } from "@/lib/policy/assessment";

interface Origin {
  host: { name: string };
  hookCall: { machine: string } | null;
}

export function targetOf(run: Origin, assessment: Pick<StoredAssessment, "target"> | null): string {
  return assessment?.target ?? run.hookCall?.machine ?? run.host.name;
}

export function requireTarget(typed: string, run: Origin, assessment: StoredAssessment): void {
  const target = targetOf(run, assessment);
  // Programs that were written for release 0.1.0 send the host's name.
  const accepted = run.hookCall ? [target] : [target, run.host.name];
  // Phones capitalise the first letter and add a space.
  const plain = (text: string): string => text.trim().toLowerCase();
  if (plain(typed) !== "" && accepted.some((it) => plain(it) === plain(typed))) return;
  const what = target === run.host.name ? "the host's name" : "its target";
  throw new BelayError("invalid", `This is high risk. Type ${what}, ${target}, to confirm.`);
}
