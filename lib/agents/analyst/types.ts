// All that goes in to the analyst and all that comes out. Stored, so only add to these.

export type Evidence = {
  /** Such as `E1`. */
  evidence_id: string;
  title: string;
  /** Masked and cleaned. */
  text: string;
};

export type CollaborationTask = {
  task_id: number;
  addressed_to: string;
  /** The person or the alert rule that asked. */
  authorized_by: string;
  incident_id: number;
  /** Weightiest first. */
  evidence: Evidence[];
  /** What the coordinator looked for and could not get. */
  missing_evidence: string[];
};

export type Claim = {
  statement: string;
  evidence_ids: string[];
  /** From 0 to 1. The model's own figure, capped in code. */
  confidence: number;
};

export type FindingArtifact = { claims: Claim[]; limitations: string[] };

export type TaskResult = { task_id: number } & (
  | { status: "completed"; artifact: FindingArtifact; error?: undefined }
  /** `refused`: the task or the answer failed a check. */
  | { status: "refused" | "timed_out" | "failed"; error: string; artifact?: undefined }
);
