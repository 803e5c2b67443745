// What the planner is told became of a command.
import { formatBytes, plural } from "@/lib/base";
import type { LoadedStep } from "@/lib/operations/runs";
import type { StepResult } from "@/lib/platform/db";
import type { StoredAssessment } from "@/lib/policy/assessment";

export function describeResult(result: Pick<StepResult, "exitCode" | "removed">): string {
  const { exitCode, removed } = result;
  const gone = `Removed ${plural(removed.files, "file")}, ${formatBytes(removed.bytes)}.`;
  const ending = exitCode === 0 ? "Succeeded." : `Failed with exit code ${exitCode}.`;
  return removed.files > 0 ? `${ending} ${gone}` : ending;
}

export function describeDenial({ reasons, suggestion }: StoredAssessment): string {
  const cited = reasons
    .slice(0, 2)
    .map(({ message, line, quote }) => (quote ? `${message} (line ${line}: ${quote})` : message));
  return `Not run. The guard denied it: ${cited.join(" ")}${suggestion ? ` This would pass: ${suggestion}` : ""}`;
}

/** To be added to the fate of a plan's step. Empty if it went as planned. */
export function describeSurprise({ agenda, status }: LoadedStep): string {
  if (!agenda?.isPlan || status === "succeeded") return "";
  const check = agenda.isCheck ? " This was a check, so things are not as the plan expected." : "";
  return (
    check +
    (agenda.rest.some(({ isCheck }) => !isCheck) ? " The rest of the plan was not run." : "")
  );
}
