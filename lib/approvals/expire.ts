import type { Approval, Step } from "@/lib/db/generated/client";
import type { Store } from "@/lib/db/store";
import { moveStep } from "@/lib/runs/transitions";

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
