import type { Assessment } from "./assessment";
import type { Citation } from "./concern";

const REASONS_GIVEN = 3;

/** A verdict in a few sentences, for an agent and the person behind it. */
export function explain({
  verdict,
  summary,
  reasons,
  suggestion,
}: Pick<Assessment, "verdict" | "summary" | "suggestion"> & { reasons: Citation[] }): string {
  const cited = reasons
    .slice(0, REASONS_GIVEN)
    .map(({ message, file, line }) => (file ? `${message} (${file}:${line})` : message));
  return [
    `${verdict === "deny" ? "Belay denies this" : "This needs a person"}: ${summary}.`,
    ...cited,
    ...(suggestion ? [`This would pass: ${suggestion}`] : []),
  ].join(" ");
}
