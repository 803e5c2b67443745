// What previews learned from the real system. It is held against restrictions, and lifts no question
// but one that a restriction left open for it.
import type { Source } from "@/lib/engine/rules";
import {
  type Effect,
  type Invocation,
  isHarmless,
  keyOfCall,
  type Trace,
} from "@/lib/engine/shell";
import type { Assessment } from "./assessment";
import { type Case, cite, type Concern } from "./concern";
import type { Foreseen } from "./foreseen";

export function withForeseen(theCase: Case): Case {
  const { effects, invocations, foreseen } = theCase;
  if (foreseen.length === 0) return theCase;
  const more = invocations.flatMap((by) =>
    foreseenOf(theCase, by).flatMap(({ actions }) =>
      actions.map((it): Effect => ({ ...it, kind: "act", by })),
    ),
  );
  return { ...theCase, effects: [...effects, ...more] };
}

export function foreseenOf({ foreseen }: Case, call: Invocation): Foreseen[] {
  return foreseen.filter((it) => it.call === keyOfCall(call));
}

/** A rule that may be broken, where a preview can tell. */
export function needsPreview(rule: Source, message: string): Concern {
  return { ...cite(rule, message), code: "needs_preview", verdict: "ask" };
}

/** Whether a preview may spare a person the question. */
export function hangsOnPreview({ verdict, reasons }: Assessment): boolean {
  return verdict === "ask" && reasons.every(({ code }) => code === "needs_preview");
}

export function listPreviewable({ previewable: calls, effects }: Trace): Assessment["previewable"] {
  const [first, second] = calls;
  if (!first) return undefined;
  // `PGHOST=db-01 psql` counts as an action too.
  const isSetting = (it: Effect): boolean => it.kind === "act" && it.resource === "variable";
  const isOnlyCall =
    !second && effects.every((it) => isHarmless(it) || isSetting(it) || it.by === first.by);
  return { calls, isOnlyCall };
}
