// One task in, one checked result out. It is handed a model and nothing else to act with.
import { z } from "zod";
import { answerTokensOf } from "@/lib/agents/planner";
import { formatDuration, formatList, messageOf } from "@/lib/base";
import { maskText, maskUntrusted } from "@/lib/engine/secrets";
import { type ChatMessage, type ChatModel, readReply, systemAndUser } from "@/lib/platform/models";
import type { CollaborationTask, Evidence, FindingArtifact, TaskResult } from "./types";
import { describeEvidence, INSTRUCTIONS, MOST_CLAIMS } from "./wording";

export const ANALYST = "analyst";
/** The most that any claim gets while some evidence is missing. */
const CAPPED_CONFIDENCE = 0.5;
/** A finding is longer than a plan. */
const FURTHER_ANSWER_TOKENS = 256;

const taskSchema = z.object({
  addressed_to: z.literal(ANALYST, "The task is addressed to another agent."),
  authorized_by: z.string("Nobody authorized the task.").min(1, "Nobody authorized the task."),
  incident_id: z.int("The task names no incident."),
  evidence: z
    .array(z.object({ evidence_id: z.string().min(1), title: z.string(), text: z.string() }))
    .min(1, "The task holds no evidence.")
    .refine(
      (items) => new Set(items.map(({ evidence_id }) => evidence_id)).size === items.length,
      "Two items of evidence share an id.",
    ),
  missing_evidence: z.array(z.string()),
});

type Answer = {
  claims: { statement: string; evidence_ids: string[]; confidence: number }[];
  limitations: string[];
};

export interface Analysed {
  result: TaskResult;
  /** For people only. It is no part of the result, so that it cannot be handed on. */
  thinking?: string;
}

/** Throws only when `signal` fires. Whatever else goes wrong is in the result. */
export async function analyse(
  model: ChatModel,
  task: CollaborationTask,
  { timeoutMs, signal }: { timeoutMs: number; signal: AbortSignal },
): Promise<Analysed> {
  const { task_id } = task;
  const without = (status: "refused" | "timed_out" | "failed", error: string): Analysed => ({
    result: { task_id, status, error: maskText(error) },
  });
  const problem = taskSchema.safeParse(task).error?.issues[0]?.message;
  if (problem) return without("refused", problem);

  const maxTokens = answerTokensOf(model) + FURTHER_ANSWER_TOKENS;
  const shown = [...task.evidence];
  while (shown.length > 0 && model.countPrompt(toMessages(shown)) + maxTokens > model.window)
    shown.pop();
  if (shown.length === 0)
    return without("failed", "The model's window holds none of the evidence.");

  const schema = answerSchema(shown);
  const deadline = AbortSignal.timeout(timeoutMs);
  try {
    const reply = await model.chat({
      ...{ messages: toMessages(shown), schema: z.toJSONSchema(schema), maxTokens },
      signal: AbortSignal.any([signal, deadline]),
    });
    const thinking = tidy(reply.thinking) || undefined;
    const reading = readReply(reply, schema);
    if ("problem" in reading)
      return { ...without("refused", `Its answer was refused. ${reading.problem}`), thinking };
    const artifact = toArtifact(reading.answer, task, shown);
    return { result: { task_id, status: "completed", artifact }, thinking };
  } catch (error) {
    signal.throwIfAborted();
    return deadline.aborted
      ? without("timed_out", `It gave no answer within ${formatDuration(timeoutMs)}.`)
      : without("failed", messageOf(error));
  }
}

function toMessages(evidence: Evidence[]): ChatMessage[] {
  return systemAndUser(INSTRUCTIONS, describeEvidence(evidence));
}

function answerSchema(evidence: Evidence[]): z.ZodType<Answer> {
  const id = z.enum(
    evidence.map(({ evidence_id }) => evidence_id),
    "it cites evidence that it was not given",
  );
  const claim = z.object({
    statement: z.string().min(1).max(200),
    evidence_ids: z.array(id).min(1, "a claim cites no evidence").max(3),
    confidence: z.int().min(0).max(100),
  });
  return z.object({
    claims: z.array(claim).min(1).max(MOST_CLAIMS),
    limitations: z.array(z.string().max(150)).max(2),
  });
}

function toArtifact(answer: Answer, task: CollaborationTask, shown: Evidence[]): FindingArtifact {
  const unseen = task.evidence.slice(shown.length).map(({ evidence_id }) => evidence_id);
  const missing = [
    ...task.missing_evidence,
    ...(unseen.length > 0 ? [`${formatList(unseen)} did not fit the model's window.`] : []),
  ];
  const most = missing.length > 0 ? CAPPED_CONFIDENCE : 1;
  const claims = answer.claims.map(({ statement, evidence_ids, confidence }) => ({
    statement: tidy(statement).replace(/\s+/g, " "),
    evidence_ids: [...new Set(evidence_ids)],
    confidence: Math.min(confidence / 100, most),
  }));
  return {
    // A small model says the same thing until its list is full.
    claims: [...new Map(claims.map((claim) => [claim.statement, claim])).values()],
    limitations: [...new Set([...missing, ...answer.limitations.map(tidy)])].filter(Boolean),
  };
}

function tidy(text: string): string {
  return maskUntrusted(text).trim();
}
