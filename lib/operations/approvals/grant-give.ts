// A grant is given with an approval, and only if everyone whose yes counts has asked for it.
import { z } from "zod";
import { BelayError, formatUtc, rowId } from "@/lib/base";
import { loadRun } from "@/lib/operations/runs";
import { type Approval, recordEvent, type Tx } from "@/lib/platform/db";
import { readAssessment, type StoredAssessment } from "@/lib/policy/assessment";
import { type Actor, forApprover } from "@/lib/team/auth";
import {
  type Asker,
  deedsOf,
  grantableDeeds,
  type GrantSpan,
  holderOf,
  LASTS_MS,
  PROPOSED,
  spanOf,
} from "./grant-terms";
import type { Tally } from "./tally";

export interface GrantOffer {
  deeds: string[];
  spans: GrantSpan[];
  /** Those who have approved so far asked for it, so a plain yes would drop it. */
  isProposed: boolean;
}

type Request = Pick<Approval, "id" | "assessmentDigest"> & { step: { runId: number } };

/** What the next voter may ask for. After the first vote, that is only what the others asked for. */
export function offerGrant(
  run: Asker,
  assessment: StoredAssessment | null,
  { votes, proposedGrant }: Tally,
): GrantOffer | undefined {
  const deeds = assessment && grantableDeeds(run, assessment);
  if (!deeds) return undefined;
  if (votes.length > 0)
    return proposedGrant ? { deeds, spans: [proposedGrant], isProposed: true } : undefined;
  const spans: GrantSpan[] = run.hookCall?.sessionId ? ["session", "30min"] : ["30min"];
  return { deeds, spans, isProposed: false };
}

/** Notes one voter's wish, before their vote is counted. A yes without it drops the proposal. */
export async function proposeGrant(
  tx: Tx,
  approval: Request,
  tally: Tally,
  span?: GrantSpan,
): Promise<void> {
  const approvalId = approval.id;
  if (!span) {
    await tx.grant.deleteMany({ where: { approvalId } });
    return;
  }
  const run = await loadRun(tx, approval.step.runId);
  const offer = offerGrant(run, await readAssessment(tx, approval.assessmentDigest), tally);
  if (!offer?.spans.includes(span)) {
    const why =
      tally.votes.length > 0
        ? "A grant needs everyone who approves to ask for the same one, and someone has not."
        : offer
          ? "This command belongs to no agent session."
          : "No grant can be given for this command.";
    throw new BelayError("conflict", `${why} Your approval was not recorded.`);
  }
  if (offer.isProposed) return;
  const sessionId = span === "session" ? run.hookCall?.sessionId : null;
  const holder = await holderOf(tx, run);
  await tx.grant.create({
    data: { approvalId, holder, sessionId, deeds: offer.deeds, expiresAt: PROPOSED },
  });
}

/** Puts a proposal in force, once the quorum is complete. */
export async function startGrant(tx: Tx, by: Actor, { id, step }: Request): Promise<void> {
  const grant = await tx.grant.findUnique({ where: { approvalId: id } });
  if (!grant) return;
  const createdAt = new Date();
  const expiresAt = new Date(createdAt.getTime() + LASTS_MS[spanOf(grant)]);
  await tx.grant.update({ where: { id: grant.id }, data: { createdAt, expiresAt } });
  const until = `${formatUtc(expiresAt)}${grant.sessionId === null ? "" : ", for one session"}`;
  const data = { grantId: grant.id, covers: deedsOf(grant).join("; "), until };
  await recordEvent(tx, { type: "grant.given", data, runId: step.runId, by });
}

/** Any approver may revoke, as any may reject. */
export const revokeGrant = forApprover(
  z.object({ grantId: rowId }),
  async (tx, by, { grantId }) => {
    const revokedAt = new Date();
    const { count } = await tx.grant.updateMany({
      where: { id: grantId, revokedAt: null, expiresAt: { gt: revokedAt } },
      data: { revokedAt },
    });
    if (count === 0) throw new BelayError("conflict", "This grant has already ended.");
    const grant = await tx.grant.findUniqueOrThrow({ where: { id: grantId } });
    const data = { grantId, covers: deedsOf(grant).join("; ") };
    await recordEvent(tx, { type: "grant.revoked", data, by });
  },
);
