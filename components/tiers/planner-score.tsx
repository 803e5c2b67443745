import type { ReactNode } from "react";
import { Notice } from "@/components/ui";
import type { PlannerScore as Score } from "@/lib/platform/db";

export function PlannerScore({ score }: { score: Score | null }): ReactNode {
  if (!score) {
    return (
      <Notice tone="neutral" title="The planner has not been tested yet">
        The test runs once its model is ready and no task is under way. Until then it takes one
        command at a time.
      </Notice>
    );
  }
  const { model, passed, right, total } = score;
  return (
    <Notice
      tone={passed ? "good" : "neutral"}
      title={`${model} ${passed ? "passed" : "failed"} the planner's test, with ${right} of ${total} right`}
    >
      {passed
        ? "It investigates first, and then proposes a whole plan for one approval."
        : "It takes one command at a time. A stronger model would investigate, and propose whole plans."}
    </Notice>
  );
}
