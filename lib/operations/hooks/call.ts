// What a hook tells the server, and what it is told. Hooks of other releases rely on both.
import { z } from "zod";
import { LIMITS } from "@/lib/engine/shell";
import { affectedFileSchema, assessmentSchema } from "@/lib/engine/guard";
import { quotedReason, storedAssessment } from "@/lib/policy/assessment";
import { MOST_FILES_SENT, MOST_REASONS_SENT } from "./limits";

const text = (most: number): z.ZodString =>
  z
    .string()
    .max(most)
    .regex(/^[^\0]*$/, "holds a NUL");
const sentence = text(LIMITS.characters.most);
const path = text(10_000);

const { factors, affectedCount } = storedAssessment.shape;
const reason = quotedReason.omit({ versionId: true }).extend({
  // A newer hook may know more codes.
  code: quotedReason.shape.code.catch(undefined),
  message: sentence,
  file: path.optional(),
  quote: sentence.optional(),
});
const file = affectedFileSchema.extend({ path, modifiedMs: z.number().min(-8e15).max(8e15) });

/** The guard's answer, with a limit on each text and list, as it comes from another machine. */
const assessment = assessmentSchema.extend({
  factors: z.array(factors.element.extend({ name: sentence })).max(100),
  labels: z.array(text(100)).max(100),
  summary: sentence,
  reasons: z.array(reason).max(MOST_REASONS_SENT),
  suggestion: sentence.optional(),
  affected: z.array(file).max(MOST_FILES_SENT),
  affectedCount,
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
