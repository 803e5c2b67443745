import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { AllowanceOffer } from "@/components/approvals/allowance-offer";
import { NextStep } from "@/components/hosts/first-steps";
import { ModelNotice } from "@/components/model/model-notice";
import { PromptLayout } from "@/components/rules/prompt-layout";
import { ContextHealth } from "@/components/runs/context-health";
import { FollowUpForm } from "@/components/runs/follow-up";
import { GroupProgress } from "@/components/runs/group-progress";
import { RUN_LOOKS } from "@/components/runs/looks";
import { Planning } from "@/components/runs/planning";
import { RunHeader } from "@/components/runs/run-header";
import { StepCard } from "@/components/runs/step-card";
import { SpanPanel } from "@/components/trace/span-panel";
import { Waterfall } from "@/components/trace/waterfall";
import { Disclosure, Link, Notice, Section, TextBlock, TextLink } from "@/components/ui";
import type { Layout } from "@/lib/agents/planner";
import { isBelayError, rowId } from "@/lib/base";
import {
  offerAllowance,
  readFields,
  readProgress,
  type RunView,
  viewRun,
} from "@/lib/insight/views";

type Props = { params: Promise<{ id: string }>; searchParams: Promise<{ span?: string }> };

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: `Run ${(await params).id}` };
}

export default async function RunPage({ params, searchParams }: Props): Promise<ReactNode> {
  const { ctx, actor, mayAct } = await requireCaller();
  const id = rowId.safeParse((await params).id).data ?? notFound();
  const run = await viewRun(ctx.db, id).catch((error: unknown) => {
    throw isBelayError(error, "not_found") ? notFound() : error;
  });
  const chosen = Number((await searchParams).span);
  // A timeline links to events, some of which only end a span.
  const span = run.trace.findLast(({ seq }) => seq <= chosen);
  const model = ctx.models.status();
  const asked = run.steps.findLast(({ approval }) => approval);
  const allowance = asked && (await offerAllowance(ctx, actor, { run, step: asked }));
  const brokeGlass = run.steps[0]?.assessment?.hookDecision === "glass";
  const isPractised = mayAct && run.endedAt && run.host.kind === "practice";
  const [nextStep] = isPractised ? (await readProgress(ctx)).left : [];

  return (
    <>
      <RunHeader run={run} mayAct={mayAct} />
      <div className="space-y-3 empty:hidden">
        {run.outcome && (
          <Notice tone={brokeGlass ? "bad" : RUN_LOOKS[run.status].tone} title={run.outcome}>
            {run.report && `The planner's own report, unchecked: “${run.report}”`}
          </Notice>
        )}
        {run.truncationWarnings.map((warning) => (
          <Notice key={warning} tone="caution" title="Truncation warning">
            {warning} The guard still enforces every constraint.
          </Notice>
        ))}
        {run.siblingIds.length > 0 && (
          <Notice
            tone="neutral"
            title="The task held unrelated goals, so each has a run of its own"
          >
            {run.siblingIds.map((other) => (
              <Link key={other} className="mr-3 link" href={`/runs/${other}`}>
                Run {other}
              </Link>
            ))}
          </Notice>
        )}
        {run.followsId && (
          <Notice tone="neutral" title="It answers an earlier task">
            The planner is given what happened in{" "}
            <TextLink href={`/runs/${run.followsId}`}>run {run.followsId}</TextLink>, as data.
          </Notice>
        )}
        {run.paste && (
          <Disclosure label="Pasted with the task, and given to the planner as data">
            <TextBlock label="Pasted text" text={run.paste} />
          </Disclosure>
        )}
        {run.blocker && (
          <Notice tone="neutral" title="It waits its turn in the group">
            Nothing is planned or checked here until {run.blocker.host.name} has finished.
          </Notice>
        )}
        {run.queuedBehind && (
          <Notice tone="neutral" title="A host runs one command at a time">
            This one waits for{" "}
            <TextLink href={`/runs/${run.queuedBehind}`}>run {run.queuedBehind}</TextLink>.
          </Notice>
        )}
        {isPlanning(run) && model.state !== "ready" && (
          <ModelNotice initial={model} actor={actor} quiet />
        )}
      </div>
      {run.group.length > 0 && <GroupProgress group={run.group} runId={run.id} />}
      {(run.steps.length > 0 || isPlanning(run)) && (
        <Section title="Commands">
          {run.steps.map((step) => (
            <StepCard key={step.id} run={run} step={step} actor={actor} />
          ))}
          {allowance && <AllowanceOffer allowance={allowance} host={run.host} />}
          {isPlanning(run) && <Planning call={run.trace.find(({ endMs }) => endMs === null)} />}
        </Section>
      )}
      {mayAct && run.kind === "task" && run.endedAt && <FollowUpForm runId={run.id} />}
      {nextStep && <NextStep step={nextStep} hostId={run.hostId} />}
      {run.health.turns.length > 0 && <ContextHealth run={run} mayAct={mayAct} />}
      <Section title="Trace" lead="Choose a step to see its input and output.">
        <Waterfall spans={run.trace} nowMs={run.readAtMs} />
      </Section>
      {run.layout && (
        <Section title="Rules in the prompt" lead={describeLayout(run.layout)}>
          <PromptLayout layout={run.layout} hostId={run.hostId} />
        </Section>
      )}
      {span && <SpanPanel key={span.seq} span={span} fields={await readFields(ctx.db, span)} />}
    </>
  );
}

function isPlanning({ kind, status, steps, blocker }: RunView): boolean {
  if (blocker) return false;
  const last = steps.at(-1)?.status;
  return kind === "task" && status === "working" && last !== "proposed" && last !== "ready";
}

function describeLayout({ sections, countsExactly }: Layout): string {
  const sent = sections.filter(({ offset }) => offset !== null).length;
  const bound = countsExactly ? "" : " Token counts are on the high side for this model.";
  return `The last prompt held ${sent} of ${sections.length} sections, in this order. The table says why any other was not sent.${bound}`;
}
