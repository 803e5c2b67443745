import { z } from "zod";
import { BelayError, rowId, typedText } from "@/lib/base";
import { maskText } from "@/lib/engine/secrets";
import { noteOutcomeKnown } from "@/lib/operations/incidents";
import { describeEnding, endRun, loadRun, moveStep } from "@/lib/operations/runs";
import { copyExpiry } from "@/lib/operations/undo";
import { forApprover } from "@/lib/team/auth";

const settleInput = z.object({
  runId: rowId,
  succeeded: z.stringbool("Say whether the command did its work."),
  note: typedText("The note on what you found", 1000).overwrite((note) => maskText(note)),
});

/** A person has looked at the host and says what a lost command did. The run ends there. */
export const settleRun = forApprover(settleInput, async (tx, actor, { runId, succeeded, note }) => {
  const step = (await loadRun(tx, runId)).steps.at(-1);
  if (step?.status !== "unknown") {
    throw new BelayError("conflict", `Run ${runId} has no unknown outcome left to settle.`);
  }
  await moveStep(
    tx,
    step,
    { status: succeeded ? "succeeded" : "failed", note },
    { type: "execution.settled", data: { succeeded, note }, by: actor },
  );
  await noteOutcomeKnown(tx, runId, actor);
  // Restart the undo copy's lifetime, since the damage may have been found only now.
  await tx.undo.updateMany({
    where: { stepId: step.id },
    data: { expiresAt: await copyExpiry(tx) },
  });
  await endRun(tx, runId, describeEnding(await loadRun(tx, runId)), actor);
});
