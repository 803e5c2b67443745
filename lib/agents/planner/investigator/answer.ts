// The answers that an investigating model may give, and how they become a run's next commands.
import { z } from "zod";
import { maskCommand } from "@/lib/engine/secrets";
import type { Reading } from "@/lib/platform/models";
import { findCommandProblem, ruleIdsAmong } from "../answer";
import type { Batch, Choices, Plan } from "../types";

const MOST_LOOKS = 5;
const MOST_STEPS = 6;

const command = z.string().trim().min(1).max(1000);
/** It comes first, so that the model has thought before it chooses. */
const reason = z.string().max(400);

const look = z.object({
  reason,
  action: z.literal("look"),
  commands: z.array(command).min(1).max(MOST_LOOKS),
});
const finish = z.object({ reason, action: z.literal("finish"), report: z.string().max(400) });
const fix = z.object({
  reason,
  action: z.literal("plan"),
  steps: z
    .array(z.object({ command, expects: z.string().max(200), check: command }))
    .min(1)
    .max(MOST_STEPS),
  rules: z.array(z.string()),
});

export type Answer = z.output<typeof look | typeof fix | typeof finish>;
export type Proposal = Batch | Extract<Plan, { kind: "finish" }>;

export function investigatorSchema(
  { mayLook, mayPlan }: Choices,
  ruleIds: string[],
): z.ZodType<Answer> {
  const plan = fix.extend({ rules: ruleIdsAmong(ruleIds) });
  const others = [...(mayLook ? [look] : []), ...(mayPlan ? [plan] : [])];
  return z.discriminatedUnion("action", [finish, ...others], "it is none of the actions offered");
}

export function toProposal(answer: Answer): Reading<Proposal> {
  if (answer.action === "finish") return { answer: { kind: "finish", report: answer.report } };
  const batch: Batch = {
    kind: "batch",
    isPlan: answer.action === "plan",
    reason: answer.reason,
    citedRules: answer.action === "plan" ? [...new Set(answer.rules)] : [],
    items:
      answer.action === "look"
        ? [...new Set(answer.commands)].map((it) => ({ command: it }))
        : answer.steps.flatMap(({ check, ...step }) => [step, { command: check, isCheck: true }]),
  };
  // Later commands wait in the database as they are, so none may hold anything to mask.
  const problems = batch.items.map(
    ({ command: it }) =>
      findCommandProblem(it) ??
      (maskCommand(it).masked !== it && "Its command spells out a secret."),
  );
  const problem = problems.find(Boolean);
  return problem ? { problem } : { answer: batch };
}
