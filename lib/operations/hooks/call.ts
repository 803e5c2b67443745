// What a hook tells the server, and what it is told. Hooks of other releases rely on both.
import { z } from "zod";
import { LIMITS } from "@/lib/engine/shell";
import { affectedFileSchema, assessmentSchema } from "@/lib/engine/guard";
import { ruleSourcesSchema } from "@/lib/engine/rules";
import { quotedReason, storedAssessment } from "@/lib/policy/assessment";
import { storedPreviews } from "@/lib/policy/previews";
import { MOST_FILES_SENT, MOST_OUTPUT_SENT, MOST_REASONS_SENT, MOST_RECORDS_SENT } from "./limits";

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
  deciders: z.array(text(40)).max(100).optional(),
  target: text(100).min(1).optional(),
  deeds: z.array(text(500)).max(50).optional(),
  whereabouts: z
    .object({ environments: z.array(text(500)).max(1000), isProduction: z.boolean().optional() })
    .optional(),
});

const citation = z.object({ file: path, line: z.int() });

const session = z.object({
  id: text(200).min(1).describe("The client's own."),
  user: text(255).describe("The account that the agent runs as."),
  project: path,
});

export const hookRequest = z.object({
  client: text(40).min(1),
  machine: text(255).min(1),
  session: session.optional(),
  callId: text(200).optional(),
  tool: z.enum(["shell", "edit", "read", "mcp"]).default("shell"),
  intent: text(1000).optional().describe("What the agent says the call is for."),
  places: z
    .array(text(300))
    .max(50)
    .default([])
    .describe("The hosts, cluster contexts and environments that it acts on."),
  waived: citation.optional().describe("The statement that was left out, as the server said to."),
  cwd: path.min(1),
  command: sentence
    .min(1)
    .describe("For a tool other than the shell, its name and what it is about."),
  ruleVersion: text(100),
  assessment: assessment.describe("What the guard found on the machine where it would run."),
  previews: storedPreviews.optional().describe("Made and masked on that machine too."),
});

export const hookAnswer = z.object({
  decision: z
    .enum(["allow", "approved", "deny", "wait"])
    .describe("After `wait`, send the same call again once the run no longer waits."),
  reason: z.string(),
  runId: z.int(),
  waive: citation
    .optional()
    .describe("With `deny`: a person has waived this. Check again without it, and send that."),
});

const recorded = { id: z.uuid(), at: z.int().min(0).max(8e15).describe("In milliseconds.") };

/** A call that the hook decided by itself. */
const callRecord = hookRequest.extend({
  type: z.literal("call"),
  ...recorded,
  decision: z
    .enum(["passed", "fenced", "denied", "asked", "refused", "glass"])
    .describe(
      "`asked`: the person at the keyboard. `refused`: it needed the team, which was out of reach, or Belay was paused.",
    ),
  reason: sentence.describe("What the agent was told. For `glass`, the person's own reason."),
});

const resultRecord = z.object({
  type: z.literal("result"),
  ...recorded,
  client: hookRequest.shape.client,
  machine: hookRequest.shape.machine,
  session,
  callId: text(200),
  failed: z.boolean(),
  exitCode: z.int().nullable(),
  output: text(MOST_OUTPUT_SENT),
  copy: z
    .object({ id: text(40), files: z.int(), bytes: z.number() })
    .optional()
    .describe("An undo copy on the agent's machine, which `belay undo ID` restores there."),
});

export const hookRecord = z.discriminatedUnion("type", [callRecord, resultRecord]);

/** Sent twice a minute while an agent works. The same record may come more than once. */
export const syncRequest = z.object({
  client: hookRequest.shape.client,
  machine: hookRequest.shape.machine,
  user: session.shape.user,
  rulesVersion: text(100).nullable().describe("Of the team's rules that the hook holds."),
  // One odd record must not hold up all that follow it, so each is parsed by itself.
  records: z.array(z.unknown()).max(MOST_RECORDS_SENT).describe("Calls and results, oldest first."),
});

export const syncAnswer = z.object({
  rulesVersion: z.string().nullable().describe("Null if the team has no rules for its agents."),
  rules: ruleSourcesSchema.optional().describe("Left out if the hook holds this version."),
  pausedBy: z.string().nullable(),
  mayBreakGlass: z.boolean(),
});

export type HookRequest = z.output<typeof hookRequest>;
export type HookAnswer = z.output<typeof hookAnswer>;
export type HookRecord = z.output<typeof hookRecord>;
export type CallRecord = z.output<typeof callRecord>;

/** Set for a request that a cluster's API server asks about, in place of a hook. */
export interface FromCluster {
  hostId: number;
  sentBy: string;
}

export type SyncRequest = z.output<typeof syncRequest>;
export type SyncAnswer = z.output<typeof syncAnswer>;
