import clsx from "clsx";
import type { ReactNode } from "react";
import { FATE_LOOKS } from "@/components/agents/looks";
import { Intent, UndoCopy } from "@/components/agents/said";
import { Opinions } from "@/components/approvals/opinions";
import { Request } from "@/components/approvals/request";
import { Resubmission } from "@/components/approvals/resubmit";
import { PreviewList } from "@/components/previews/previews";
import { Badge, Card, Command, Link, Notice, Revealed, TextBlock } from "@/components/ui";
import { formatList } from "@/lib/base";
import { withoutFiller } from "@/lib/engine/guard";
import type { StepInRun } from "@/lib/insight/views";
import { type LoadedApproval, mayWaive, nameLine, waivableRule } from "@/lib/operations/runs";
import { type Actor, hasRole } from "@/lib/team/auth";
import {
  AffectedFiles,
  HeldOpen,
  Reasons,
  RetryNotice,
  RiskBadge,
  RiskFactors,
} from "./assessment";
import { Basis } from "./basis";
import { Suggestion, Waive } from "./denial";
import { KeptCopy } from "./kept-copy";
import { PlanOfStep } from "./later-steps";
import { LiveOutput } from "./live-output";
import { STEP_LOOKS } from "./looks";
import { SettleForm } from "./settle-form";
import { Measurements } from "./step-result";

const OWN_CHECK =
  "Belay’s own check. The planner wanted to change files that only a text had named.";

const WAIVED = { label: "Denied, then waived", tone: "caution" } as const;
const UNSENT = { label: "Waits for the agent", tone: "caution", icon: undefined } as const;

interface StepCardProps extends StepInRun {
  actor: Actor;
  /** Says which run this is, where the page does not. */
  context?: ReactNode;
  place?: number;
}

/** The effect in plain words, then the command, then why it stopped or what it did. */
export function StepCard({ run, step, actor, context, place }: StepCardProps): ReactNode {
  const { status, assessment, approval, result, output, call } = step;
  const mayAct = hasRole(actor, "approver");
  // Belay can neither start a hook's command nor show the rules of its machine.
  const isOwn = run.kind !== "external";
  const wasWaived = status === "denied" && step.replacement !== null;
  // A hook that denied by itself would never hear of a waiver.
  const isWaivable = (isOwn || run.ruleVersion !== null) && !(run.hookCall && run.waiver);
  const rule =
    isWaivable && !wasWaived && assessment && mayWaive(actor, run.host) && waivableRule(assessment);
  const isWaiting = status === "awaiting";
  const look = assessment?.hookDecision ? FATE_LOOKS[assessment.hookDecision] : STEP_LOOKS[status];
  const summary = assessment?.summary ?? "Not checked yet";
  const laterChanges = assessment?.laterSteps?.filter(({ isCheck }) => !isCheck).length ?? 0;
  // That of a request is the highest in its plan.
  const risk = (isWaiting ? approval?.risk : assessment?.risk) ?? 0;
  return (
    <Card
      id={approval ? `approval-${approval.id}` : undefined}
      role="article"
      aria-label={summary}
      className={clsx(isWaiting && "border-caution/50")}
    >
      <div className="space-y-3 p-4">
        <div className="flex flex-wrap items-start justify-between gap-x-3 gap-y-2">
          <div className="min-w-0 grow basis-72">
            <Revealed
              as="h3"
              className="text-base font-semibold text-balance wrap-anywhere"
              text={summary}
            />
            {isWaiting && laterChanges > 0 && (
              <p className="mt-0.5 font-medium">
                This is the first of {laterChanges + 1} steps, which are approved together.
              </p>
            )}
            {context && <p className="mt-0.5 wrap-anywhere text-muted">{context}</p>}
          </div>
          <div className="flex gap-1.5">
            {risk > 0 && <RiskBadge risk={risk} />}
            <Badge
              {...look}
              {...(wasWaived && WAIVED)}
              {...(status === "proposed" && !isOwn && UNSENT)}
            />
          </div>
        </div>
        <Command text={step.command} />
        {run.hookCall?.intent && <Intent text={run.hookCall.intent} />}
        {assessment && (isWaiting || !assessment.readOnly || assessment.rehearsed) && (
          <Basis assessment={assessment} isWaiting={isWaiting} />
        )}
        {assessment && (
          <PreviewList
            of={assessment}
            isWaiting={isWaiting}
            wasApplied={result?.fromRehearsal === true}
          />
        )}
        {assessment && (isWaiting || status === "denied") && (
          <ul aria-label="Why it stopped" className="space-y-1.5">
            {isWaiting && approval && <li className="font-medium">{approval.why}</li>}
            <Reasons
              reasons={withoutFiller(assessment.reasons)}
              hostId={isOwn ? run.hostId : undefined}
            />
          </ul>
        )}
        {assessment?.retry && <RetryNotice retry={assessment.retry} />}
        {run.waiver && (
          <Notice
            tone="caution"
            title={`${run.requester.name} waived ${nameLine(run.waiver)} for this command`}
          >
            <code className="block">{run.waiver.statement}</code>
            Reason: {run.waiver.reason}
          </Notice>
        )}
        {approval?.breakGlassReason && (
          <Notice
            tone="bad"
            title={`${approval.decidedBy?.name} broke the glass, and cleared this past the quorum`}
          >
            Reason: {approval.breakGlassReason}
          </Notice>
        )}
        {isWaiting && <HeldOpen paths={assessment?.heldOpen ?? []} />}
        <Opinions run={run} step={step} />
        <Remarks run={run} step={step} />
        {step.reason !== null && !step.agenda && (
          <Link className="link block w-fit" href={`/attention/why/${step.id}`}>
            Why this command?
          </Link>
        )}
        {assessment && !assessment.readOnly && (
          <div>
            <AffectedFiles
              assessment={assessment}
              cwd={run.host.cwd}
              open={isWaiting || (status === "denied" && assessment.rehearsed)}
            />
            <RiskFactors assessment={assessment} open={step.status === "awaiting"} />
          </div>
        )}
        <PlanOfStep run={run} step={step} />
        {status === "running" && <LiveOutput stepId={step.id} soFar={output} />}
        {status !== "running" && output && <TextBlock label="Output" text={output} />}
        {call?.output && <TextBlock label="Output" text={call.output} />}
        {call?.reported?.copy && run.hookCall && (
          <UndoCopy copy={call.reported.copy} machine={run.hookCall.machine} />
        )}
        {result && (
          <Measurements
            result={result}
            fence={assessment?.fence}
            hostId={run.hostId}
            hasWaiver={run.waiver !== null}
          />
        )}
        <Resubmission step={step} mayAct={mayAct && isOwn} />
        {assessment?.suggestion && !wasWaived && (
          <Suggestion
            command={assessment.suggestion}
            hostId={run.hostId}
            mayAct={mayAct && isOwn}
          />
        )}
        {rule && <Waive stepId={step.id} command={step.command} rule={rule} />}
        {step.undo && status !== "running" && (
          <KeptCopy undo={step.undo} leftovers={step.leftovers} mayAct={mayAct} />
        )}
        {status === "unknown" && mayAct && <SettleForm runId={run.id} />}
      </div>
      <Request run={run} step={step} actor={actor} summary={summary} place={place} />
    </Card>
  );
}

function Remarks({ run, step }: StepInRun): ReactNode {
  const { status, reason, citedRules, approval, note } = step;
  const decider = approval?.decidedBy?.name;
  // An earlier command's tags may be those of an earlier version of the rules.
  const sections = status === "awaiting" ? run.layout?.sections : [];
  const titled = citedRules.map((tag) => {
    const section = sections?.find(({ id }) => id === tag);
    return section ? `${tag} (${section.title})` : tag;
  });
  const cited = titled.length > 0 ? ` It cites ${titled.join(", ")}.` : "";
  const remarks = [
    reason && `The planner says: “${reason}”${cited}`,
    run.kind === "task" && reason === null && OWN_CHECK,
    status === "rejected" && `Rejected by ${decider}: ${note}`,
    status !== "awaiting" && approval && describeVotes(approval, run.requesterId),
    ...(approval?.votes ?? []).map(({ user, comment }) => comment && `${user.name}: “${comment}”`),
    status === "ready" &&
      run.hookCall &&
      `It runs when ${run.sentBy ?? run.hookCall.client} next asks for it.`,
    status === "proposed" &&
      run.hookCall &&
      `Tell ${run.hookCall.client} to try the same command again. It then waits here for approval.`,
    note && status !== "rejected" && `Settled by hand: ${note}`,
  ].filter((remark) => typeof remark === "string" && remark !== "");
  if (remarks.length === 0) return null;
  return (
    <div className="space-y-1 wrap-anywhere text-muted">
      {remarks.map((remark, index) => (
        <p key={index}>{remark}</p>
      ))}
    </div>
  );
}

function describeVotes(approval: LoadedApproval, requesterId: string | null): string | undefined {
  const { votes, status, decidedAt, breakGlassReason } = approval;
  if (votes.length === 0) return undefined;
  const names = formatList(
    votes.map(({ userId, user }) => user.name + (userId === requesterId ? " (solo mode)" : "")),
  );
  const sufficed = decidedAt && status !== "rejected" && !breakGlassReason;
  return sufficed ? `Approved by ${names}.` : `${names} had approved.`;
}
