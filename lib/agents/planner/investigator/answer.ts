// The answers that an investigating model may give, and how they become a run's next commands.
import { z } from "zod";
import { maskCommand } from "@/lib/engine/secrets";
import type { AgendaItem } from "@/lib/platform/db";
import type { Reading } from "@/lib/platform/models";
import { findCommandProblem, ruleIdsAmong } from "../answer";
import type { Batch, Choices, Plan } from "../types";

const MOST_LOOKS = 5;
const MOST_STEPS = 6;
/** Such as "Check the owner of the file". No common program starts with a capital and takes such words. */
const SENTENCE = /^[A-Z][a-z]+( [a-z]+){2}/;

const command = z.string().trim().min(1).max(1000);
/** It comes first, so that the model has thought before it chooses. */
const diagnosis = { cause: z.string().max(300), fix: z.string().max(300) };

const look = z.object({
  ...diagnosis,
  action: z.literal("look"),
  commands: z.array(command).min(1).max(MOST_LOOKS),
});
const finish = z.object({ ...diagnosis, action: z.literal("finish"), report: z.string().max(400) });
const mend = z.object({
  ...diagnosis,
  action: z.literal("plan"),
  steps: z
    .array(z.object({ command, expects: z.string().max(200), check: command }))
    .min(1)
    .max(MOST_STEPS),
  rules: z.array(z.string()),
});

export type Answer = z.output<typeof look | typeof mend | typeof finish>;
export type Proposal = Batch | Extract<Plan, { kind: "finish" }>;

export function investigatorSchema(
  { mayLook, mayPlan }: Choices,
  ruleIds: string[],
): z.ZodType<Answer> {
  const plan = mend.extend({ rules: ruleIdsAmong(ruleIds) });
  const others = [...(mayLook ? [look] : []), ...(mayPlan ? [plan] : [])];
  return z.discriminatedUnion("action", [finish, ...others], "it is none of the actions offered");
}

export async function toProposal(
  answer: Answer,
  onlyReads: (command: string) => Promise<boolean>,
): Promise<Reading<Proposal>> {
  if (answer.action === "finish") return { answer: { kind: "finish", report: answer.report } };
  const reason = `${answer.cause} ${answer.fix}`.trim();
  const steps = answer.action === "plan" ? answer.steps : [];
  const commands = answer.action === "look" ? answer.commands : steps.map((it) => it.command);
  const problem = [...commands, ...steps.map(({ check }) => check)].map(findProblem).find(Boolean);
  if (problem) return { problem };

  // A read such as `nginx -t` guards the change after it. One at the end guards nothing, and is left out.
  const planned: AgendaItem[] = [];
  const guards: AgendaItem[] = [];
  for (const { check, ...step } of steps) {
    if (await onlyReads(step.command)) {
      guards.push({ command: step.command, isCheck: true });
      continue;
    }
    if (!(await onlyReads(check)))
      return { problem: "One of its checks does more than read. Use test, grep or ls there." };
    planned.push(...guards.splice(0), step, { command: check, isCheck: true });
  }
  const isPlan = planned.length > 0;
  const items = isPlan ? planned : [...new Set(commands)].map((it) => ({ command: it }));
  const citedRules = answer.action === "plan" ? [...new Set(answer.rules)] : [];
  return { answer: { kind: "batch", isPlan, items, reason, citedRules } };
}

/** Later commands wait in the database as they are, so none may hold anything to mask. */
function findProblem(text: string): string | undefined {
  if (SENTENCE.test(text))
    return "A step's command is a sentence. Write the shell command that makes the change there.";
  const isPlain = maskCommand(text).masked === text;
  return findCommandProblem(text) ?? (isPlain ? undefined : "Its command spells out a secret.");
}
