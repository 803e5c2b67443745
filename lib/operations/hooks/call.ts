// What a hook tells the server, and what it is told. Hooks of other releases rely on both.
import { z } from "zod";
import { LIMITS } from "@/lib/engine/shell";
import { Verdict } from "@/lib/platform/db";
import { MOST_FILES_SENT, MOST_REASONS_SENT } from "./limits";

const text = (most: number): z.ZodString =>
  z
    .string()
    .max(most)
    .regex(/^[^\0]*$/, "holds a NUL");
const sentence = text(LIMITS.characters.most);
const path = text(10_000);
const amount = z.number().nonnegative();

const assessment = z.object({
  verdict: z.enum(Verdict),
  risk: z.int().min(0).max(100),
  factors: z.array(z.object({ name: sentence, points: z.int() })).max(100),
  labels: z.array(text(100)).max(100),
  summary: sentence,
  reasons: z
    .array(
      z.object({
        message: sentence,
        file: path.optional(),
        line: z.int().optional(),
        quote: sentence.optional(),
      }),
    )
    .max(MOST_REASONS_SENT),
  suggestion: sentence.optional(),
  affected: z
    .array(
      z.object({
        path,
        change: z.enum(["delete", "move", "write", "permissions"]),
        bytes: amount,
        modifiedMs: z.number().min(-8e15).max(8e15),
        inode: amount.optional(),
      }),
    )
    .max(MOST_FILES_SENT),
  affectedCount: z.int().nonnegative(),
  exact: z.boolean(),
  readOnly: z.boolean(),
  inputsDigest: text(100),
  surroundings: text(100).optional(),
});

export const hookRequest = z.object({
  client: text(40).min(1),
  machine: text(255).min(1),
  cwd: path.min(1),
  command: sentence.min(1),
  ruleVersion: text(100),
  assessment: assessment.describe("What the guard found on the machine where it would run."),
});

export const hookAnswer = z.object({
  decision: z
    .enum(["allow", "approved", "deny", "wait"])
    .describe("After `wait`, send the same call again once the run no longer waits."),
  reason: z.string(),
  runId: z.int(),
});

export type HookRequest = z.output<typeof hookRequest>;
export type HookAnswer = z.output<typeof hookAnswer>;
