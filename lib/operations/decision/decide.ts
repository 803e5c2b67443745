import type { Escalation } from "@/lib/operations/approvals";
import { type LoadedRun, type LoadedStep, nameLine } from "@/lib/operations/runs";
import type { HostMode, Waiver } from "@/lib/platform/db";
import type { StoredAssessment } from "@/lib/policy/assessment";

/** All that a decision rests on. */
export interface Situation extends Pick<StoredAssessment, "verdict" | "readOnly" | "retry"> {
  mode: HostMode;
  /** People have been asked about this step before. */
  wasAsked: boolean;
  /** Why their answer does not cover the command as it is now. */
  outdated?: string;
  waiver: Pick<Waiver, "file" | "line"> | null;
  isResubmitted: boolean;
  /** Other rules stand in for the host's own, which cannot be used. */
  isFallback?: boolean;
  /** Why the planner may have been misled. Follows "but". */
  doubt?: string;
  /** A grant covers all that it does. That answers the guard's question, and no other. */
  isGranted?: boolean;
  /** The steps of its plan that come after it. */
  later?: Pick<StoredAssessment, "verdict" | "readOnly" | "retry">[];
}

/** The step's next status. */
export type Decision =
  { status: "denied" | "ready" } | { status: "awaiting"; escalation: Escalation };

export function situationOf(
  { host, waiver }: LoadedRun,
  { approval, replaces }: LoadedStep,
  { verdict, readOnly, retry }: Pick<StoredAssessment, "verdict" | "readOnly" | "retry">,
): Situation {
  const step = { wasAsked: approval !== null, isResubmitted: replaces !== null };
  return { verdict, readOnly, retry, mode: host.mode, waiver, ...step };
}

/** Pure. A denial outweighs any approval, and an approval that still holds outweighs the rest. */
export function decide(situation: Situation): Decision {
  if (situation.verdict === "deny") return { status: "denied" };
  const escalation = findEscalation(situation) ?? findLaterEscalation(situation);
  return escalation ? { status: "awaiting", escalation } : { status: "ready" };
}

/** Whether a person has been or will be asked, and so whether a closer look is worth its time. */
export function involvesPerson(situation: Situation): boolean {
  const { status } = decide(situation);
  return status === "awaiting" || (status === "ready" && situation.wasAsked);
}

/** The first reason to ask a person, which is the one that they are shown. */
function findEscalation(situation: Situation): Escalation | undefined {
  const { verdict, readOnly, retry, mode, waiver, outdated, doubt } = situation;
  if (situation.wasAsked) return outdated ? { trigger: "changed", why: outdated } : undefined;
  if (waiver) return { trigger: "guard", why: `It breaks ${nameLine(waiver)}, which was waived.` };
  if (retry) return { trigger: "retry", why: "Another try at what was refused needs a person." };
  const isInDoubt = situation.isResubmitted || situation.isFallback || doubt || mode === "suggest";
  if (situation.isGranted && !isInDoubt) return undefined;
  if (verdict === "ask")
    return { trigger: "guard", why: "The rules do not let it run without approval." };
  if (situation.isResubmitted)
    return { trigger: "resubmitted", why: "A resubmitted command always waits for a person." };
  if (situation.isFallback && !readOnly) {
    const why = "The host's rule file cannot be used, so every change waits for a person.";
    return { trigger: "guard", why };
  }
  if (mode === "suggest") return byMode("command");
  if (readOnly) return undefined;
  if (mode === "supervised") return byMode("change");
  if (!doubt) return undefined;
  return { trigger: "context", why: `The rules allow it, but ${doubt}, so it waits for a person.` };
}

/** People are asked before a plan starts, and not in the middle of it. */
function findLaterEscalation({ later = [], ...situation }: Situation): Escalation | undefined {
  const needsPerson = later.some(({ verdict, readOnly, retry }) =>
    findEscalation({ ...situation, verdict, readOnly, retry, isGranted: false }),
  );
  const why = "A later step of its plan needs a person.";
  return needsPerson && !situation.wasAsked ? { trigger: "guard", why } : undefined;
}

function byMode(what: "command" | "change"): Escalation {
  const why = `The rules allow it, but on this host every ${what} waits for a person.`;
  return { trigger: "mode", why };
}
