import type { ReactNode } from "react";
import { Consequences } from "@/components/approvals/consequences";
import { PreviewList } from "@/components/previews/previews";
import { Command, Revealed } from "@/components/ui";
import { withoutFiller } from "@/lib/engine/guard";
import type { StepInRun } from "@/lib/insight/views";
import type { LaterStep } from "@/lib/policy/assessment";
import { AffectedFiles, Reasons, RetryNotice, RiskBadge } from "./assessment";
import { Basis } from "./basis";

/** Where a step stands in its plan. While it waits, all that the same yes would cover. */
export function PlanOfStep({ run, step: { agenda, status, assessment } }: StepInRun): ReactNode {
  if (!agenda?.isPlan) return null;
  const later = status === "awaiting" ? (assessment?.laterSteps ?? []) : [];
  const isSurprise = /failed|denied|rejected/.test(status);
  return (
    <>
      {agenda.expects && <Expectation text={agenda.expects} />}
      {agenda.isCheck && <p className="text-muted">It is a check. If it fails, the plan stops.</p>}
      {isSurprise && agenda.rest.some(({ isCheck }) => !isCheck) && (
        <p className="font-medium">So the rest of the plan was not run.</p>
      )}
      {later.length > 0 && (
        <ol aria-label="The rest of the plan" className="space-y-3 border-l-2 pl-3">
          {later.map((it, index) => (
            <li key={index} className="space-y-2">
              <Later step={it} run={run} />
            </li>
          ))}
        </ol>
      )}
    </>
  );
}

function Later({ step, run }: { step: LaterStep; run: StepInRun["run"] }): ReactNode {
  const { command, expects, isCheck, assessment } = step;
  if (isCheck && assessment.readOnly)
    return (
      <p className="wrap-anywhere text-muted">
        Checked with <Revealed as="code" className="text-ink" text={command} />
      </p>
    );
  return (
    <>
      <div className="flex items-start justify-between gap-3">
        <Revealed
          as="p"
          className="text-base font-semibold wrap-anywhere"
          text={`Then: ${assessment.summary}`}
        />
        {assessment.risk > 0 && <RiskBadge risk={assessment.risk} />}
      </div>
      <Command text={command} />
      <Basis assessment={assessment} />
      <PreviewList of={assessment} isWaiting wasApplied={false} />
      {assessment.verdict !== "allow" && (
        <ul className="space-y-1.5 empty:hidden">
          <Reasons reasons={withoutFiller(assessment.reasons)} hostId={run.hostId} />
        </ul>
      )}
      {assessment.retry && <RetryNotice retry={assessment.retry} />}
      <AffectedFiles assessment={assessment} cwd={run.host.cwd} open />
      <Consequences assessment={assessment} />
      {assessment.undo && (
        <p className="text-muted">
          {assessment.undo.isDefault
            ? "Belay first keeps an undo copy for this step."
            : "This step will have no undo."}
        </p>
      )}
      {expects && <Expectation text={expects} />}
    </>
  );
}

function Expectation({ text }: { text: string }): ReactNode {
  return (
    <Revealed as="p" className="wrap-anywhere text-muted" text={`The planner expects: “${text}”`} />
  );
}
