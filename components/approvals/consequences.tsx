import type { ReactNode } from "react";
import { Notice, Revealed } from "@/components/ui";
import { listConsequences } from "@/lib/operations/approvals";
import type { StoredAssessment } from "@/lib/policy/assessment";

/** Nothing for the ordinary command, which runs inside the fence. */
export function Consequences({ assessment }: { assessment: StoredAssessment }): ReactNode {
  return listConsequences(assessment).map(({ isWarning, title, details }) =>
    isWarning ? (
      <Notice key={title} tone="caution" title={title.replace(/\.$/, "")}>
        <WithCode text={details.join(" ")} />
      </Notice>
    ) : (
      <p key={title} className="text-muted">
        <b className="font-medium text-ink">{title}</b> {details.join(" ")}
      </p>
    ),
  );
}

/** The notes are also for terminals, so they name a command in backticks. */
function WithCode({ text }: { text: string }): ReactNode {
  return text
    .split(/`([^`]+)`/)
    .map((part, index) => <Revealed key={index} as={index % 2 ? "code" : undefined} text={part} />);
}
