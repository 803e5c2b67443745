// One change, in words.
import { formatBytes, formatUtc, plural } from "@/lib/base";
import { describeAfterchecks, reportedOf, requesterOf, resultOfStep } from "@/lib/operations/runs";
import { dataOf, type Event, type Prisma } from "@/lib/platform/db";
import type { StoredAssessment } from "@/lib/policy/assessment";

export const APPROVAL = { votes: { orderBy: { createdAt: "asc" } } } as const;

export const CHANGE = {
  host: { select: { name: true } },
  step: {
    include: {
      approvals: { orderBy: { id: "asc" }, include: APPROVAL },
      run: {
        include: { waiver: true, hookCall: true, incident: { select: { id: true, title: true } } },
      },
    },
  },
} as const satisfies Prisma.ChangeInclude;

type StoredChange = Prisma.ChangeGetPayload<{ include: typeof CHANGE }>;
export type StoredApproval = Prisma.ApprovalGetPayload<{ include: typeof APPROVAL }>;

export interface ChangeRow {
  stepId: number;
  runId: number;
  at: Date;
  /** For an agent's call, the machine that it ran on. */
  host: string;
  environments: string[];
  isProduction: boolean | null;
  command: string;
  effect: string;
  risk: number | null;
  askedBy: string;
  why: string;
  approvedBy: string[];
  /** What let it run: people, a grant, the glass, the keyboard or the rules. */
  clearedBy: string;
  comments: string[];
  outcome: "succeeded" | "failed" | "running" | "unknown";
  result: string;
}

interface Around {
  people: Map<string | null, string>;
  assessment?: StoredAssessment;
  grant?: StoredApproval;
  restores: Event[];
}

export function toRow(
  change: StoredChange,
  { people, assessment, grant, restores }: Around,
): ChangeRow {
  const { step, stepId, at, isProduction } = change;
  const { run } = step;
  const approval = step.approvals.findLast(({ status }) => status === "used") ?? grant;
  const nameOf = (id: string | null): string => people.get(id) ?? "an unknown person";
  const votes = approval?.votes ?? [];
  const approverIds = votes.map(({ userId }): string | null => userId);
  if (approval?.breakGlassReason) approverIds.push(approval.decidedById);
  const requester = run.requesterId ? { name: nameOf(run.requesterId) } : null;
  const agent = run.hookCall ? ` (${run.hookCall.client})` : "";
  const { outcome, result } = describeOutcome(step);
  const describeRestore = (event: Event): string =>
    `${nameOf(event.userId)} restored ${plural(dataOf(event, "undo.restored").restored, "file")} at ${formatUtc(event.at)}.`;
  return {
    ...{ stepId, runId: run.id, at, isProduction, command: step.command, risk: step.risk },
    host: run.hookCall?.machine ?? change.host.name,
    environments: change.environments?.trim().split(" ") ?? [],
    effect: assessment?.summary ?? "",
    askedBy: requesterOf({ ...run, requester }).name + agent,
    why: joined(
      run.incident && `Incident ${run.incident.id}: ${run.incident.title}`,
      run.kind === "task" && `Task: ${run.title}`,
      run.hookCall?.intent && `The agent said: ${run.hookCall.intent}`,
      run.waiver && `Waived “${run.waiver.statement}”: ${run.waiver.reason}`,
    ),
    approvedBy: [...new Set(approverIds)].map(nameOf),
    clearedBy: describeClearance(change, approval, assessment),
    comments: votes.flatMap(({ userId, comment }) =>
      comment ? `${nameOf(userId)}: ${comment}` : [],
    ),
    outcome,
    result: joined(result, ...restores.map(describeRestore)),
  };
}

function describeClearance(
  { step }: StoredChange,
  approval?: StoredApproval,
  assessment?: StoredAssessment,
): string {
  if (approval?.breakGlassReason) return `Broke the glass: ${approval.breakGlassReason}`;
  if (approval && approval.stepId !== step.id) return "A grant from an earlier approval";
  if (approval) {
    const isOwn = approval.votes.some(({ userId }) => userId === step.run.requesterId);
    return isOwn ? "Approved, in solo mode" : "Approved";
  }
  if (step.verdict === "allow") return "Allowed by the rules";
  // Only an agent's call gets this far, and its run says what its hook or cluster did.
  return assessment?.hookDecision ? (step.run.outcome ?? "") : "No approval is on record";
}

function describeOutcome(step: StoredChange["step"]): Pick<ChangeRow, "outcome" | "result"> {
  const { status, note, run } = step;
  const exited = (code: number | null): string | false => code !== null && `Exit code ${code}.`;
  if (run.hookCall) {
    const reported = reportedOf(run.hookCall);
    if (!reported) return { outcome: "unknown", result: "The agent did not report on it." };
    const result = joined("As the agent reported it.", exited(reported.exitCode));
    return { outcome: reported.failed ? "failed" : "succeeded", result };
  }
  const measured = resultOfStep(step);
  const { files = 0, bytes = 0 } = measured?.removed ?? {};
  const result = joined(
    measured && (exited(measured.exitCode) || `It ${ENDINGS[measured.ending]}.`),
    files > 0 && `Removed ${plural(files, "file")}, ${formatBytes(bytes)}.`,
    measured?.audit && describeAfterchecks([measured.audit]),
    !measured && note && `Settled by hand: ${note}`,
  );
  const isPlain = status === "succeeded" || status === "running" || status === "unknown";
  return { outcome: isPlain ? status : "failed", result };
}

const ENDINGS = {
  exited: "ended",
  timed_out: "was ended at the time limit",
  cancelled: "was cancelled while it ran",
  not_started: "could not be started",
};

function joined(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join("\n");
}
