import { z } from "zod";
import { describeObjections, readOpinions, tiersThat } from "@/lib/agents/tiers";
import { BelayError, orBlank, rowId, typedText, wholeNumber } from "@/lib/base";
import { HIGH_RISK } from "@/lib/engine/guard";
import { maskText } from "@/lib/engine/secrets";
import { moveStep, reasonInput } from "@/lib/operations/runs";
import {
  type Approval,
  type ApprovalStatus,
  type HookCall,
  type Host,
  type PassedOver,
  recordEvent,
  type Step,
  type Tx,
} from "@/lib/platform/db";
import { wake } from "@/lib/platform/jobs";
import { asWholePlan, readAssessment } from "@/lib/policy/assessment";
import { type Actor, forAdmin, forApprover, requireProof } from "@/lib/team/auth";
import { requireTarget } from "./confirmation";
import { proposeGrant, startGrant } from "./grant-give";
import { GRANT_SPANS } from "./grant-terms";
import { newExpiry } from "./request";
import { readTally } from "./tally";
import { whyNotApprove } from "./why-not";

type Pending = Approval & { step: Step & { run: { host: Host; hookCall: HookCall | null } } };

const approveInput = z.object({
  approvalId: rowId,
  confirmation: z.string().default(""),
  keepCopy: z.stringbool().default(false),
  /** How many objections the page showed. None is ever withdrawn, so a count reveals a new one. */
  objectionsSeen: wholeNumber("The count of objections", 0, 2).default(0),
});

const voteInput = approveInput.extend({
  grant: z.enum(GRANT_SPANS).optional(),
  comment: orBlank(typedText("The comment", 500).overwrite((it) => maskText(it))).optional(),
});
const breakGlassInput = approveInput.extend({ reason: reasonInput });
const rejectInput = z.object({ approvalId: rowId, reason: reasonInput });

/** Records one person's vote. The vote that completes the quorum lets the command run. */
export const approve = forApprover(voteInput, async (tx, actor, input) => {
  const { approvalId, confirmation, keepCopy, objectionsSeen } = input;
  const approval = await holdPending(tx, approvalId, keepCopy);
  const tally = await readTally(tx, approvalId);
  const refusal = whyNotApprove(tally, actor);
  if (refusal) throw new BelayError("forbidden", refusal);
  await requireInformed(tx, actor, confirmation, approval);
  const tiers = await passOverTiers(tx, approvalId, objectionsSeen);
  await proposeGrant(tx, approval, tally, input.grant);

  const vote = { approvalId, userId: actor.id };
  const said = { comment: input.comment ?? undefined };
  const where = { approvalId_userId: vote };
  await tx.vote.upsert({ where, create: { ...vote, ...said }, update: said });
  const { missing, requesterId } = await readTally(tx, approvalId);
  const solo = actor.id === requesterId;
  const data = { approvalId, solo, keepCopy, missing, ...tiers, ...said };
  await recordEvent(tx, { type: "approval.voted", data, ...placeOf(approval), by: actor });
  if (missing > 0) return;
  await conclude(tx, actor, approval, "approved");
  await startGrant(tx, actor, approval);
});

/** Lets a command run on one admin's approval, whatever the host's quorum and approvers. */
export const breakGlass = forAdmin(breakGlassInput, async (tx, actor, input) => {
  const { approvalId, reason, ...choices } = input;
  const approval = await holdPending(tx, approvalId, choices.keepCopy);
  await requireInformed(tx, actor, choices.confirmation, approval);
  await tx.approval.update({ where: { id: approvalId }, data: { breakGlassReason: reason } });
  const { quorum } = await readTally(tx, approvalId);
  const tiers = await passOverTiers(tx, approvalId, choices.objectionsSeen);
  const data = { approvalId, reason, quorum, ...tiers };
  await recordEvent(tx, { type: "approval.glass_broken", data, ...placeOf(approval), by: actor });
  await conclude(tx, actor, approval, "approved");
});

/** Any approver may reject, as any may cancel the run. The planner is told the reason. */
export const reject = forApprover(rejectInput, async (tx, actor, { approvalId, reason }) => {
  await conclude(tx, actor, await holdPending(tx, approvalId), "rejected", reason);
});

/** Rejects a command, with the tiers' objections as the reason. */
export const sendBack = forApprover(z.object({ approvalId: rowId }), async (tx, actor, input) => {
  const { approvalId } = input;
  const approval = await holdPending(tx, approvalId);
  const reason = describeObjections(await readOpinions(tx, approvalId)).join(" ");
  if (!reason) throw new BelayError("conflict", "No tier objects to this. Reject it instead.");
  await conclude(tx, actor, approval, "rejected", reason);
});

/** A person may overrule an objection, but only one that they have seen. */
async function passOverTiers(tx: Tx, approvalId: number, seen: number): Promise<PassedOver> {
  const opinions = await readOpinions(tx, approvalId);
  const overruled = tiersThat("objects", opinions);
  if (overruled.length > seen) {
    const message =
      "An objection has just come in, so your approval was not recorded. Read it first.";
    throw new BelayError("conflict", message);
  }
  return { overruled, awaited: tiersThat("pending", opinions) };
}

/** Locks a pending approval by writing to it, so decisions take turns. Throws if it is too late. */
async function holdPending(tx: Tx, id: number, wantsCopy: boolean = false): Promise<Pending> {
  const { count } = await tx.approval.updateMany({
    where: { id, status: "pending", expiresAt: { gt: new Date() } },
    // If any voter asks for an undo copy, it is kept.
    data: { status: "pending", ...(wantsCopy && { keepCopy: true }) },
  });
  const approval = await tx.approval.findUnique({
    where: { id },
    include: {
      decidedBy: true,
      step: { include: { run: { include: { host: true, hookCall: true } } } },
    },
  });
  if (!approval) throw new BelayError("not_found", `There is no approval ${id}.`);
  if (count === 0) throw tooLate(approval.status, approval.decidedBy?.name);
  return approval;
}

async function conclude(
  tx: Tx,
  by: Actor,
  { id: approvalId, step }: Pending,
  status: "approved" | "rejected",
  reason: string | null = null,
): Promise<void> {
  await tx.approval.update({
    where: { id: approvalId },
    // The expiry starts again, so that a late approval leaves time to run the command.
    data: { status, decidedById: by.id, decidedAt: new Date(), expiresAt: await newExpiry(tx) },
  });
  const approved = status === "approved";
  const uncounted = approved ? await dropLapsedVotes(tx, approvalId) : undefined;
  await moveStep(
    tx,
    { ...step, status: "awaiting" },
    { status: approved ? "ready" : "rejected", note: reason },
    { type: "approval.decided", data: { approvalId, approved, reason, uncounted }, by },
  );
  await wake(tx, step.runId);
}

/** Deletes the votes that no longer count, and returns the voters' names for the audit log. */
async function dropLapsedVotes(tx: Tx, approvalId: number): Promise<string[] | undefined> {
  const lapsed = (await readTally(tx, approvalId)).votes.filter(({ counts }) => !counts);
  if (lapsed.length === 0) return undefined;
  await tx.vote.deleteMany({
    where: { approvalId, userId: { in: lapsed.map((it) => it.userId) } },
  });
  return lapsed.map(({ name }) => name);
}

function placeOf({ step }: Pending): { runId: number; stepId: number } {
  return { runId: step.runId, stepId: step.id };
}

/** A yes needs the preview to be in, and for high risk the target typed and any proof that is demanded. */
async function requireInformed(tx: Tx, by: Actor, typed: string, approval: Pending): Promise<void> {
  const shown = await readAssessment(tx, approval.assessmentDigest);
  if (shown.isPreviewing) {
    const message =
      "Its preview is still being made, so your approval was not recorded. Wait for it.";
    throw new BelayError("conflict", message);
  }
  if (approval.risk < HIGH_RISK) return;
  requireTarget(typed, approval.step.run, shown);
  requireProof(by, asWholePlan(shown).proof);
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
