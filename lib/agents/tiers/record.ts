import { maskText } from "@/lib/engine/secrets";
import { putBulk, recordEvent, type Trigger, type Tx } from "@/lib/platform/db";
import { NO_LEASE } from "@/lib/platform/jobs";
import { readTierSettings, VERIFY } from "@/lib/team/settings";
import type { Claimed, Consultation } from "./consult";
import { callReview } from "./escalate";

/** Stores a tier's word, once, and calls Review if Verify left doubt. */
export async function recordOpinion(
  tx: Tx,
  { id, tier, approvalId, approval: { step } }: Claimed,
  outcome: Consultation,
  durationMs: number,
): Promise<void> {
  // A write to the request, so that this and a person's decision take turns in any database.
  const waiting = { id: approvalId, status: "pending" } as const;
  const late = (await tx.approval.updateMany({ where: waiting, data: waiting })).count === 0;

  const { status, model, answer, prompt, reply } = outcome;
  const problem = outcome.problem && maskText(outcome.problem);
  const { count } = await tx.opinion.updateMany({
    where: { id, status: "pending" },
    data: { status, model, problem, late, answer, ...NO_LEASE },
  });
  if (count === 0) return;

  const place = { runId: step.runId, stepId: step.id };
  const data = {
    ...{ approvalId, tier, status, model, late, durationMs },
    said: answer?.reason ?? problem ?? "",
    promptDigest: prompt && (await putBulk(tx, JSON.stringify(prompt))),
    replyDigest: reply && (await putBulk(tx, maskText(reply.content))),
    promptTokens: reply?.promptTokens ?? undefined,
    completionTokens: reply?.completionTokens ?? undefined,
  };
  await recordEvent(tx, { type: "opinion.given", data, ...place, by: reply ? "model" : "system" });

  const doubt = tier === VERIFY && !late && (await findDoubt(tx, outcome));
  if (doubt) await callReview(tx, { approvalId, ...place }, doubt);
}

/** No answer is no confidence at all. */
async function findDoubt(tx: Tx, { answer }: Consultation): Promise<Trigger | undefined> {
  const { confidenceBelow } = (await readTierSettings(tx)).triggers;
  const percent = answer?.confidence?.percent;
  if ((percent ?? 0) >= confidenceBelow) return undefined;
  const why =
    percent === undefined
      ? "Verify gave no opinion that counts."
      : `Verify is ${percent}% sure, which is under ${confidenceBelow}%.`;
  return { trigger: "confidence", why };
}
