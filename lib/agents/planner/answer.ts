import { z } from "zod";
import { MASK, maskCommand } from "@/lib/engine/secrets";
import { type ChatReply, readReply } from "@/lib/platform/models";
import type { Action, Choices, Plan } from "./types";

type Answer = { action: string } & Partial<{
  command: string;
  reason: string;
  rules: string[];
  report: string;
}>;

export type Reading = { plan: Plan } | { problem: string };

/** The JSON that a model may answer with. Ollama enforces it, and `readAnswer` checks it again. */
export function answerSchema(
  { actions, mayWriteCommand, mayFinish }: Choices,
  ruleIds: string[],
): z.ZodType<Answer> {
  const grounds = { reason: z.string().max(200), rules: ruleIdsAmong(ruleIds) };
  const own = z.object({
    action: z.literal("command"),
    command: z.string().min(1).max(1000),
    ...grounds,
  });
  const finish = z.object({ action: z.literal("finish"), report: z.string().max(400) });
  const [first = finish, ...others] = [
    ...(mayFinish ? [finish] : []),
    ...(mayWriteCommand ? [own] : []),
    ...actions.map(({ name }) => z.object({ action: z.literal(name), ...grounds })),
  ];
  return z.discriminatedUnion("action", [first, ...others], "it is none of the actions offered");
}

export function readAnswer(
  reply: ChatReply,
  schema: z.ZodType<Answer>,
  actions: Action[],
): Reading {
  const reading = readReply(reply, schema);
  if ("problem" in reading) return reading;
  const data = reading.answer;
  if (data.action === "finish") return { plan: { kind: "finish", report: data.report ?? "" } };

  const command = (
    data.command ??
    actions.find(({ name }) => name === data.action)?.command ??
    ""
  ).trim();
  const problem = findCommandProblem(command);
  if (problem) return { problem };
  const citedRules = [...new Set(data.rules)];
  return { plan: { kind: "command", command, reason: data.reason ?? "", citedRules } };
}

export function ruleIdsAmong(ids: string[]): z.ZodType<string[]> {
  // Given an empty enum, Ollama makes the model answer with blank strings.
  if (ids.length === 0) return z.array(z.string()).max(0);
  return z.array(z.enum(ids, "it cites a rule that was not in the prompt")).max(3);
}

export function findCommandProblem(command: string): string | undefined {
  if (!command || command.includes("\0")) return "Its command is empty or not text.";
  if (command.includes(MASK))
    return "Its command needs a masked secret, which only a person can type.";
  return maskCommand(command).exposed ? "Its command spells out a secret." : undefined;
}
