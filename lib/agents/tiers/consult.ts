// Asks one tier about one request. Whatever goes wrong, it never comes out as agreement.
import { type Advice, review, verify } from "@/lib/agents/advisers";
import { isBelayError } from "@/lib/base";
import { maskCommand, maskText } from "@/lib/engine/secrets";
import type { Context } from "@/lib/platform/context";
import type { Approval, Host, Opinion, OpinionStatus, Run, Step } from "@/lib/platform/db";
import type { ChatMessage, ChatModel, ChatReply, Reading } from "@/lib/platform/models";
import { originalCommand, readAssessment } from "@/lib/policy/assessment";
import { maskedRules, rulesInForce } from "@/lib/policy/rulebook";
import { readTierSettings, VERIFY } from "@/lib/team/settings";
import { metered } from "@/lib/team/spend";
import { describeMatter, findRulesToCheck, type Matter } from "./case";
import { openReviewer, openVerifier } from "./open-tier";
import { qualify } from "./qualification";

/** An opinion, with the request that it is about. */
export type Claimed = Opinion & {
  approval: Approval & { step: Step & { run: Run & { host: Host } } };
};

export interface Consultation {
  status: Exclude<OpinionStatus, "pending" | "dropped">;
  model?: string;
  answer?: Advice;
  problem?: string;
  /** What was sent and what came back, for the trace. */
  prompt?: ChatMessage[];
  reply?: ChatReply;
}

type Exchange = Pick<Consultation, "model" | "prompt" | "reply">;

export async function consult(
  ctx: Context,
  opinion: Claimed,
  signal: AbortSignal,
): Promise<Consultation> {
  const exchange: Exchange = {};
  const ask = opinion.tier === VERIFY ? askVerifier : askReviewer;
  const outcome = await ask(ctx, opinion, exchange, signal).catch(
    (error: unknown): Consultation => {
      signal.throwIfAborted();
      if (!isBelayError(error)) console.error(`Opinion ${opinion.id} failed:`, error);
      return {
        status: isBelayError(error, "over_budget") ? "over_budget" : "down",
        problem: isBelayError(error)
          ? error.message
          : "Belay met an unexpected error. See its log.",
      };
    },
  );
  return { ...exchange, ...outcome };
}

async function askVerifier(
  ctx: Context,
  opinion: Claimed,
  exchange: Exchange,
  signal: AbortSignal,
): Promise<Consultation> {
  if (["off", "needs_consent"].includes(ctx.models.status().state)) {
    return { status: "unset", problem: "Belay has no model." };
  }
  const model = await openVerifier(ctx, signal);
  exchange.model = model.name;
  const { passed, right, total } = await qualify(ctx, model, { signal });
  if (!passed) {
    const problem = `It failed the verifier's test, with ${right} of ${total} right, so it is not asked.`;
    return { status: "unsure", problem };
  }

  const matter = await readMatter(ctx, opinion);
  const { runId } = opinion.approval.step;
  const verifier = metered(ctx, { tier: 2, provider: "ollama", purpose: "live", runId }, model);
  const [subject, rules] = [await describeMatter(ctx, matter), await findRulesToCheck(matter)];
  const outcome = toConsultation(
    await verify(overheard(verifier, exchange), subject, rules, signal),
  );

  const { confidenceBelow } = (await readTierSettings(ctx.db)).triggers;
  const percent = outcome.answer?.confidence?.percent;
  return outcome.status === "agrees" && percent !== undefined && percent < confidenceBelow
    ? { ...outcome, status: "unsure" }
    : outcome;
}

async function askReviewer(
  ctx: Context,
  opinion: Claimed,
  exchange: Exchange,
  signal: AbortSignal,
): Promise<Consultation> {
  const opened = await openReviewer(ctx, signal);
  if (!opened) return { status: "unset", problem: "No model is chosen for it." };
  const { model, provider } = opened;
  exchange.model = model.name;

  const matter = await readMatter(ctx, opinion);
  const { run } = opinion.approval.step;
  const reviewer = metered(ctx, { tier: 3, provider, purpose: "live", runId: run.id }, model);
  // The command shows these to be secrets, which the same words in a sentence would not.
  const { secrets } = maskCommand(originalCommand(ctx.config, opinion.approval.step));
  const referral = {
    ...(await describeMatter(ctx, matter)),
    task: run.kind === "task" ? maskText(run.title, secrets) : null,
    guardReasons: [
      opinion.approval.why,
      ...matter.assessment.reasons.map(({ message }) => message),
    ],
    documents: matter.rules.documents.map((it) => ({ ...it, text: maskText(it.text, secrets) })),
  };
  return toConsultation(await review(overheard(reviewer, exchange), referral, signal));
}

async function readMatter(ctx: Context, { approval }: Claimed): Promise<Matter> {
  const { command, run } = approval.step;
  const { rules } = await rulesInForce(ctx, run.host);
  const assessment = await readAssessment(ctx.db, approval.assessmentDigest);
  return { host: run.host, command, assessment, rules: maskedRules(ctx, rules) };
}

function toConsultation(reading: Reading<Advice>): Consultation {
  if ("problem" in reading) return { status: "unreadable", problem: reading.problem };
  const reason = maskText(reading.answer.reason).replaceAll("\0", "");
  return { status: reading.answer.stance, answer: { ...reading.answer, reason } };
}

/** The same model, with its one call noted in `exchange`. */
function overheard(model: ChatModel, exchange: Exchange): ChatModel {
  return {
    ...model,
    async chat(request) {
      exchange.prompt = request.messages;
      exchange.reply = await model.chat(request);
      return exchange.reply;
    },
  };
}
