import type { ReactNode } from "react";
import { EarlierCalls } from "@/components/agents/earlier-calls";
import { ProofStep } from "@/components/people/proof-step";
import { RelativeTime, Revealed } from "@/components/ui";
import { formatList } from "@/lib/base";
import { HIGH_RISK } from "@/lib/engine/guard";
import type { StepInRun } from "@/lib/insight/views";
import { type Tally, targetOf, whyNotApprove } from "@/lib/operations/approvals";
import { asWholePlan } from "@/lib/policy/assessment";
import { type Actor, hasRole, proofLeftMs } from "@/lib/team/auth";
import { Consequences } from "./consequences";
import { Decision } from "./decision";
import { Groups } from "./groups";
import { Edit } from "./resubmit";

interface RequestProps extends StepInRun {
  actor: Actor;
  summary: string;
  place?: number;
}

const AWAITS_PREVIEW = "It can be approved once its preview is in.";
const FROM_HOOK = " The effect is as that machine reported it.";
const FROM_CLUSTER =
  " The request is shown as kubectl would send it. Once approved, it passes once, when it is sent again.";

/** The foot of a waiting command's card: where its request stands, and what this person can do. */
export function Request({ run, step, actor, summary, place }: RequestProps): ReactNode {
  const { approval, tally } = step;
  if (!approval || !tally) return null;
  const isPreviewing = step.assessment?.isPreviewing === true;
  const refusal = whyNotApprove(tally, actor) ?? (isPreviewing ? AWAITS_PREVIEW : undefined);
  const isDecisive = !refusal && tally.missing <= 1;
  const isFromCluster = run.hookCall !== null && run.sentBy !== null;
  const isSolo = !refusal && actor.id === run.requesterId;
  const consequences = step.assessment && <Consequences assessment={step.assessment} />;
  const proof = step.assessment && asWholePlan(step.assessment).proof;
  const path = `/runs/${run.id}#approval-${approval.id}`;
  const proofStep = proof && (
    <ProofStep
      proof={proof}
      leftMs={proofLeftMs(actor, proof)}
      asker="Its environment"
      path={path}
    />
  );
  return (
    <div className="space-y-3 border-t px-4 py-3">
      {step.call && <EarlierCalls {...step.call} />}
      {consequences}
      <div className="space-y-1 wrap-anywhere">
        <Standing tally={tally} />
        <Groups tally={tally} />
        {refusal && <p className="text-muted">{refusal}</p>}
        <p className="text-xs text-muted">
          On <b className="text-ink">{run.hookCall?.machine ?? run.host.name}</b>
          {step.call?.session && <Revealed text={` as ${step.call.session.user}`} />}{" "}
          {isFromCluster ? "as" : "in"} <code>{run.host.cwd}</code>. Expires{" "}
          <RelativeTime at={approval.expiresAt} />.
          {run.hookCall && (isFromCluster ? FROM_CLUSTER : FROM_HOOK)}
          {isSolo && " Solo mode lets you approve your own run. That is recorded."}
        </p>
      </div>
      {hasRole(actor, "approver") && (
        <Decision
          key={step.id}
          place={place}
          undo={step.assessment?.undo}
          grant={step.grant}
          isCopyAsked={approval.keepCopy}
          approvalId={approval.id}
          summary={summary}
          command={step.command}
          target={targetOf(run, step.assessment)}
          isHighRisk={approval.risk >= HIGH_RISK}
          hasPlanner={run.kind === "task"}
          objections={step.objections}
          consequences={consequences}
          proofStep={proofStep}
          mayApprove={!refusal}
          isDecisive={isDecisive}
          mayBreakGlass={hasRole(actor, "admin") && !isDecisive && !isPreviewing}
        >
          {!run.hookCall && <Edit step={step} />}
        </Decision>
      )}
    </div>
  );
}

function Standing({ tally }: { tally: Tally }): ReactNode {
  const { quorum, missing, votes, awaited } = tally;
  const counted = votes.filter(({ counts }) => counts).map(({ name }) => name);
  const lapsed = votes.filter(({ counts }) => !counts).map(({ name }) => name);
  const isStuck =
    awaited.length < missing && tally.groups.every((it) => it.awaited.length >= it.missing);
  if (quorum === 1 && votes.length === 0 && !isStuck) return null;
  return (
    <p>
      <b className="font-medium">
        {counted.length} of {quorum} approved{counted.length > 0 && `: ${formatList(counted)}`}.
      </b>{" "}
      {missing > 0
        ? `${missing} more needed.`
        : "That is now enough, and it runs once someone approves again."}
      {lapsed.length > 0 && ` The approval from ${formatList(lapsed)} no longer counts.`}
      {isStuck && (
        <span className="text-caution">
          {" "}
          Too few people may approve it. An admin can change that in Settings, or break the glass.
        </span>
      )}
    </p>
  );
}
