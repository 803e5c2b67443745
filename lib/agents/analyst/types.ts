// All that goes in to the analyst and all that comes out. Stored, so only add to these.
import { z } from "zod";
import { jsonColumn } from "@/lib/platform/db";

const evidence = z.object({
  /** Such as `E1`. */
  evidence_id: z.string(),
  title: z.string(),
  /** Masked and cleaned. */
  text: z.string(),
});

const collaborationTask = z.object({
  task_id: z.number(),
  addressed_to: z.string(),
  /** The person or the alert rule that asked. */
  authorized_by: z.string(),
  incident_id: z.number(),
  /** Weightiest first. */
  evidence: z.array(evidence),
  /** What the coordinator looked for and could not get. */
  missing_evidence: z.array(z.string()),
});

const claim = z.object({
  statement: z.string(),
  evidence_ids: z.array(z.string()),
  /** From 0 to 1. The model's own figure, capped in code. */
  confidence: z.number(),
});

const artifact = z.object({ claims: z.array(claim), limitations: z.array(z.string()) });
const absent = z.undefined().optional();

const taskResult = z.discriminatedUnion("status", [
  z.object({ task_id: z.number(), status: z.literal("completed"), artifact, error: absent }),
  z.object({
    task_id: z.number(),
    /** `refused`: the task or the answer failed a check. */
    status: z.enum(["refused", "timed_out", "failed"]),
    artifact: absent,
    error: z.string(),
  }),
]);

export const taskOfAnalysis = jsonColumn("Analysis", "task", collaborationTask.nullable());
export const resultOfAnalysis = jsonColumn("Analysis", "result", taskResult.nullable());

export type Evidence = z.output<typeof evidence>;
export type CollaborationTask = z.output<typeof collaborationTask>;
export type Claim = z.output<typeof claim>;
export type FindingArtifact = z.output<typeof artifact>;
export type TaskResult = z.output<typeof taskResult>;
