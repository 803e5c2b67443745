import { moveStep } from "@/lib/operations/runs";
import type { Approval, Step, Store } from "@/lib/platform/db";

/** Also ends an approval that was given but could not be used in time, as during a long pause. */
export async function expireApproval(
  store: Store,
  step: Pick<Step, "id" | "runId" | "status">,
  { id }: Approval,
): Promise<void> {
  await store.transact(async (tx) => {
    const { count } = await tx.approval.updateMany({
      where: { id, status: { in: ["pending", "approved"] }, expiresAt: { lte: new Date() } },
      data: { status: "expired" },
    });
    if (count === 0) return;
    const event = { type: "approval.expired", data: { approvalId: id } } as const;
    await moveStep(tx, step, { status: "expired" }, event);
  });
}
