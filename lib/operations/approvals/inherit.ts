// People approve a plan once. Each later step then gets an approval of its own, for what they were
// shown of it, and that is checked and used like any other.
import type { LoadedApproval } from "@/lib/operations/runs";
import { putJson, recordEvent, type Step, type Tx } from "@/lib/platform/db";
import { readAssessment } from "@/lib/policy/assessment";
import { groupsOf } from "./groups";
import { newExpiry } from "./request";

/** `earlier` is that of the step before. Nothing happens unless it showed this one. */
export async function inheritApproval(
  tx: Tx,
  earlier: LoadedApproval,
  { id: stepId, runId }: Pick<Step, "id" | "runId">,
): Promise<void> {
  const [shown, ...laterSteps] =
    (await readAssessment(tx, earlier.assessmentDigest)).laterSteps ?? [];
  if (!shown || earlier.status !== "used") return;
  const { assessment, binding, affectedDigest } = shown;
  const { ruleVersion, risk, why, decidedById, decidedAt, breakGlassReason, votes } = earlier;
  const { id: approvalId } = await tx.approval.create({
    data: {
      ...{ stepId, binding, affectedDigest, ruleVersion, risk, why },
      ...{ decidedById, decidedAt, breakGlassReason, groups: groupsOf(earlier) ?? undefined },
      status: "approved",
      assessmentDigest: await putJson(tx, { ...assessment, laterSteps }),
      keepCopy: assessment.undo?.isDefault ?? false,
      expiresAt: await newExpiry(tx),
      votes: { create: votes.map(({ userId, comment }) => ({ userId, comment })) },
    },
  });
  const data = { approvalId, fromApprovalId: earlier.id };
  await recordEvent(tx, { type: "approval.inherited", data, runId, stepId });
}
