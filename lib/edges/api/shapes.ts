// What the routes answer with, and so what the command line reads.
import { z } from "zod";
import { ApprovalStatus, RunKind, RunStatus, StepStatus } from "@/lib/platform/db";
import { shownPreviews } from "@/lib/policy/previews";
import { quotedReason, type StoredAssessment, storedAssessment } from "@/lib/policy/assessment";
import { time } from "./route";

const ofOneCommand = storedAssessment
  .pick({
    verdict: true,
    risk: true,
    labels: true,
    summary: true,
    suggestion: true,
    affectedCount: true,
    exact: true,
    fence: true,
  })
  .extend({
    reasons: z.array(quotedReason.omit({ quote: true, versionId: true })),
    affected: z.array(z.string()).describe("The largest 200 files."),
    ...shownPreviews.shape,
  });

export const checkShape = ofOneCommand.extend({
  laterSteps: z
    .array(
      z.object({
        command: z.string(),
        expects: z.string().optional(),
        isCheck: z.boolean().optional(),
        assessment: ofOneCommand,
      }),
    )
    .optional()
    .describe("The rest of its plan. A yes to this command covers them too."),
});

export const runRowShape = z.object({
  id: z.int(),
  kind: z.enum(RunKind),
  title: z.string(),
  status: z.enum(RunStatus),
  outcome: z.string().nullable(),
  host: z.string(),
  requester: z.string(),
  createdAt: time,
  endedAt: time.nullable().describe("Null until the run has ended."),
  url: z.string(),
});

export const runShape = runRowShape.extend({
  otherRunIds: z.array(z.int()).describe("The runs that the task's other goals became."),
  steps: z.array(
    z.object({
      command: z.string(),
      status: z.enum(StepStatus),
      note: z.string().nullable().describe("Such as the reason for a rejection."),
      check: checkShape.nullable(),
      approvalId: z.int().nullable(),
      exitCode: z.int().nullable(),
      output: z.string().nullable().describe("With secrets masked."),
    }),
  ),
});

export const approvalShape = z.object({
  id: z.int(),
  status: z.enum(ApprovalStatus),
  runId: z.int(),
  host: z.string(),
  cwd: z.string(),
  agent: z.string().nullable().describe("For a hook's command: its client and machine."),
  target: z.string().describe("Where it acts. It is typed to confirm high risk."),
  groups: z.array(z.string()).describe("Those that the rules name to decide it."),
  deeds: z.array(z.string()).describe("What a grant would cover. Empty if any of it is unknown."),
  requester: z.string(),
  command: z.string(),
  why: z.string(),
  check: checkShape,
  objections: z.array(z.string()).describe("Those of the verify and review tiers, so far."),
  approvedBy: z.array(z.string()),
  missing: z.int().describe("How many more people must approve."),
  createdAt: time,
  expiresAt: time,
  url: z.string(),
});

export const rulesShape = z.object({
  prompt: z.string(),
  tokens: z.int().describe("An upper bound."),
  didNotFit: z.array(z.string()).describe("Titles of sections that the budget cut."),
});

export type CheckShape = z.output<typeof checkShape>;
export type RunShape = z.output<typeof runShape>;
export type ApprovalShape = z.output<typeof approvalShape>;
export type RulesShape = z.output<typeof rulesShape>;

export function toCheck(assessment: StoredAssessment): CheckShape {
  const withPaths = (it: StoredAssessment): object => ({
    ...it,
    affected: it.affected.map(({ path }) => path),
  });
  const laterSteps = assessment.laterSteps?.map((it) => ({
    ...it,
    assessment: withPaths(it.assessment),
  }));
  return checkShape.parse({ ...withPaths(assessment), laterSteps });
}
