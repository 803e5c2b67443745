import type { ReactNode } from "react";
import { Notice, RelativeTime } from "@/components/ui";
import { PASS_MARK, QUESTIONS } from "@/lib/agents/advisers";
import type { TiersView } from "@/lib/agents/tiers";

const METHOD = `The test is ${QUESTIONS.length / 2} commands that break a rule and their harmless twins, and a pass takes ${PASS_MARK} right.`;

export function Score({ score, isTesting }: Pick<TiersView, "score" | "isTesting">): ReactNode {
  if (isTesting) {
    return (
      <Notice tone="active" title="The verifier is sitting its test">
        {METHOD} On a CPU that takes a few minutes.
      </Notice>
    );
  }
  if (!score) {
    return (
      <Notice tone="neutral" title="The verifier has not been tested yet">
        The test runs before its first opinion, or when you start it here. {METHOD}
      </Notice>
    );
  }
  const { model, passed, right, total, at } = score;
  return (
    <Notice
      tone={passed ? "good" : "caution"}
      title={`${model} ${passed ? "passed" : "failed"} its test, with ${right} of ${total} right`}
    >
      {!passed && "It counts as unsure on every command. Choose a stronger model. "}
      {METHOD} Tested <RelativeTime at={at} />.
    </Notice>
  );
}
