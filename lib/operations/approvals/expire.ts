import { moveStep } from "@/lib/operations/runs";
import type { Approval, Step, Store } from "@/lib/platform/db";

/** Expires a request that nobody decided, or an approval whose command did not start in time. */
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
