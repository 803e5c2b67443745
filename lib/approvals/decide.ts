import { z } from "zod";
import { type Actor, requireRole } from "@/lib/auth/roles";
import type { ApprovalStatus } from "@/lib/db/generated/enums";
import type { Store } from "@/lib/db/store";
import { BelayError } from "@/lib/errors";
import { HIGH_RISK } from "@/lib/guard/types";
import { parseInput, rowId, typedText } from "@/lib/input";
import { wake } from "@/lib/jobs/queue";
import { moveStep } from "@/lib/runs/transitions";
import { maskText } from "@/lib/secrets/mask";
import { newExpiry } from "./request";

type Decision = { approvalId: number } & (
  { approved: true; confirmation: string; keepCopy: boolean } | { approved: false; reason: string }
);

const approveInput = z.object({
  approvalId: rowId,
  confirmation: z.string().default(""),
  keepCopy: z.stringbool().default(false),
});

const rejectInput = z.object({
  approvalId: rowId,
  reason: typedText("The reason", 500).overwrite((reason) => maskText(reason)),
});

export async function approve(store: Store, actor: Actor, input: unknown): Promise<void> {
  requireRole(actor, "approver");
  await decide(store, actor, { approved: true, ...parseInput(approveInput, input) });
}

/** The reason goes back to the planner. */
export async function reject(store: Store, actor: Actor, input: unknown): Promise<void> {
  requireRole(actor, "approver");
  await decide(store, actor, { approved: false, ...parseInput(rejectInput, input) });
}

async function decide(store: Store, actor: Actor, decision: Decision): Promise<void> {
  const { approvalId, approved } = decision;

  await store.transact(async (tx) => {
    const now = new Date();
    const { count } = await tx.approval.updateMany({
      where: { id: approvalId, status: "pending", expiresAt: { gt: now } },
      data: {
        status: approved ? "approved" : "rejected",
        decidedById: actor.id,
        decidedAt: now,
        keepCopy: decision.approved && decision.keepCopy,
        // A yes at the last moment still needs time to be used.
        expiresAt: await newExpiry(tx),
      },
    });
    const approval = await tx.approval.findUnique({
      where: { id: approvalId },
      include: { decidedBy: true, step: { include: { run: { include: { host: true } } } } },
    });
    if (!approval) throw new BelayError("not_found", `There is no approval ${approvalId}.`);
    if (count === 0) throw tooLate(approval.status, approval.decidedBy?.name);

    const { step } = approval;
    if (decision.approved && approval.risk >= HIGH_RISK) {
      requireConfirmation(decision.confirmation, step.run.host.name);
    }
    const reason = decision.approved ? null : decision.reason;
    await moveStep(
      tx,
      { ...step, status: "awaiting" },
      { status: approved ? "ready" : "rejected", note: reason },
      { type: "approval.decided", data: { approvalId, approved, reason }, by: actor },
    );
    await wake(tx, step.runId);
  });
}

function requireConfirmation(typed: string, hostName: string): void {
  // Phones capitalise the first letter and add a space.
  if (typed.trim().toLowerCase() === hostName) return;
  throw new BelayError(
    "invalid",
    `This is high risk. Type the host's name, ${hostName}, to confirm.`,
  );
}

function tooLate(status: ApprovalStatus, decider = "Someone"): BelayError {
  const expired = "This request has expired, which counts as a no.";
  const what: Record<ApprovalStatus, string> = {
    approved: `${decider} already approved this.`,
    used: `${decider} already approved this, and it has started.`,
    rejected: `${decider} already rejected this.`,
    void: "This request was withdrawn, because its run ended or its effect changed.",
    expired,
    pending: expired,
  };
  return new BelayError("conflict", `${what[status]} Your decision was not recorded.`);
}
