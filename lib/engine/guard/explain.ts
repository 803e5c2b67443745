import type { Assessment } from "./assessment";
import type { Citation } from "./concern";

const REASONS_GIVEN = 3;
/** Scripts match on this reason's code. It tells people nothing that "needs a person" does not. */
export const NO_RULE = "No rule allows this.";

/** The reasons that add to the summary. */
export function withoutFiller<Given extends Citation>(reasons: Given[]): Given[] {
  return reasons.filter(({ message }) => message !== NO_RULE);
}

/** For where nothing else says why a command waits. */
export function reasonsToShow<Given extends Citation>(reasons: Given[]): Given[] {
  return reasons.length > 1 ? withoutFiller(reasons) : reasons;
}

/** A verdict in a few sentences, for an agent and the person behind it. */
export function explain({
  verdict,
  summary,
  reasons,
  suggestion,
}: Pick<Assessment, "verdict" | "summary" | "suggestion"> & { reasons: Citation[] }): string {
  const cited = withoutFiller(reasons)
    .slice(0, REASONS_GIVEN)
    .map(({ message, file, line }) => (file ? `${message} (${file}:${line})` : message));
  return [
    `${verdict === "deny" ? "Belay denies this" : "This needs a person"}: ${summary}.`,
    ...cited,
    ...(suggestion ? [`This would pass: ${suggestion}`] : []),
  ].join(" ");
}
