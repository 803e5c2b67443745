// Asks one tier about one request. Whatever goes wrong, it never comes out as agreement.
import { type Advice, type Dossier, review, verify } from "@/lib/agents/advisers";
import { readFullTask } from "@/lib/agents/planner";
import { isBelayError } from "@/lib/base";
import { maskCommand, maskText } from "@/lib/engine/secrets";
import type { Context } from "@/lib/platform/context";
import type {
  Approval,
  HookCall,
  Host,
  Opinion,
  OpinionStatus,
  Run,
  Step,
} from "@/lib/platform/db";
import type { ChatMessage, ChatModel, ChatReply, Reading } from "@/lib/platform/models";
import {
  asWholePlan,
  originalCommand,
  readAssessment,
  type StoredAssessment,
} from "@/lib/policy/assessment";
import { maskedRules, rulesInForce } from "@/lib/policy/rulebook";
import { readTierSettings, VERIFY } from "@/lib/team/settings";
import { metered } from "@/lib/team/spend";
import { describeMatter, findRulesToCheck, type Matter } from "./case";
import { citedRules, describeCall, describeIntent, ONLY_CITED, withRealLines } from "./hook-case";
import { openReviewer, openVerifier } from "./open-tier";
import { qualify } from "./qualification";

/** An opinion, with the request that it is about. */
export type Claimed = Opinion & {
  approval: Approval & { step: Step & { run: Run & { host: Host; hookCall: HookCall | null } } };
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
  const { hostedVerify, triggers } = await readTierSettings(ctx.db);
  if (!hostedVerify && ["off", "needs_consent"].includes(ctx.models.status().state)) {
    return { status: "unset", problem: "Belay has no model." };
  }
  const model = await openVerifier(ctx, signal);
  exchange.model = model.name;
  const { passed, right, total } = await qualify(ctx, model, { signal });
  if (!passed) {
    const problem = `It failed the verifier's test, with ${right} of ${total} right, so it is not asked.`;
    return { status: "unsure", problem };
  }

  const { dossier, assessment, matter } = await readCase(ctx, opinion);
  const { runId } = opinion.approval.step;
  const verifier = metered(ctx, { tier: 2, purpose: "live", runId }, model);
  const rules = matter
    ? await findRulesToCheck(matter)
    : { applying: citedRules(assessment), general: [] };
  const outcome = toConsultation(
    await verify(overheard(verifier, exchange), dossier, rules, signal),
  );

  if (model.provider && outcome.answer?.confidence?.from === "model")
    return withoutOdds(outcome, outcome.answer);
  const { confidenceBelow } = triggers;
  const percent = outcome.answer?.confidence?.percent;
  return outcome.status === "agrees" && percent !== undefined && percent < confidenceBelow
    ? { ...outcome, status: "unsure" }
    : outcome;
}

/** How sure a model says that it is proves nothing. Its objection stands, and its agreement does not. */
function withoutOdds({ status }: Consultation, answer: Advice): Consultation {
  return {
    status: status === "agrees" ? "unsure" : status,
    answer: { ...answer, confidence: undefined },
    problem: "Its provider gave no log-probabilities, so Belay cannot tell how sure it is.",
  };
}

async function askReviewer(
  ctx: Context,
  opinion: Claimed,
  exchange: Exchange,
  signal: AbortSignal,
): Promise<Consultation> {
  const model = await openReviewer(ctx, signal);
  if (!model) return { status: "unset", problem: "No model is chosen for it." };
  exchange.model = model.name;

  const { run } = opinion.approval.step;
  const reviewer = metered(ctx, { tier: 3, purpose: "live", runId: run.id }, model);
  const { dossier, assessment, matter } = await readCase(ctx, opinion);
  // The command shows these to be secrets, which the same words in a sentence would not.
  const { secrets } = maskCommand(originalCommand(ctx.config, opinion.approval.step));
  const task = run.hookCall
    ? describeIntent(run.hookCall)
    : run.kind === "task" && (await readFullTask(ctx.db, run));
  const documents = matter?.rules.documents ?? citedRules(assessment);
  const referral = {
    ...dossier,
    task: task ? maskText(task, secrets) : null,
    guardReasons: [
      opinion.approval.why,
      ...assessment.reasons.map(({ message }) => message),
      ...(matter ? [] : [ONLY_CITED]),
    ],
    documents: documents.map((it) => ({ ...it, text: maskText(it.text, secrets) })),
  };
  const outcome = toConsultation(await review(overheard(reviewer, exchange), referral, signal));
  if (matter || !outcome.answer) return outcome;
  return { ...outcome, answer: withRealLines(outcome.answer, citedRules(assessment)) };
}

/** A hook's command has no `matter`, as its host and its rules are on another machine. */
async function readCase(
  ctx: Context,
  { approval }: Claimed,
): Promise<{ dossier: Dossier; assessment: StoredAssessment; matter?: Matter }> {
  const { run } = approval.step;
  const assessment = asWholePlan(await readAssessment(ctx.db, approval.assessmentDigest));
  const later = assessment.laterSteps?.filter(({ isCheck }) => !isCheck) ?? [];
  const command = [approval.step, ...later].map((it) => it.command).join("\n");
  if (run.hookCall)
    return { assessment, dossier: await describeCall(ctx.db, run.hookCall, command, assessment) };
  const { rules } = await rulesInForce(ctx, run.host);
  const matter = { host: run.host, command, assessment, rules: maskedRules(ctx, rules) };
  return { assessment, matter, dossier: await describeMatter(ctx, matter) };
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
