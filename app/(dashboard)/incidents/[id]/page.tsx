import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { AgentSessions } from "@/components/incidents/agent-sessions";
import { AlertList } from "@/components/incidents/alert-list";
import { Finding } from "@/components/incidents/finding";
import { IncidentHeader } from "@/components/incidents/incident-header";
import { type Mark, MetricChart } from "@/components/incidents/metric-chart";
import { Timeline } from "@/components/incidents/timeline";
import { AskAnalyst, NoteForm, TaskForm } from "@/components/incidents/work-forms";
import { hasNoModel, NeedsModel } from "@/components/model/needs-model";
import { StepCard } from "@/components/runs/step-card";
import { Section, TextLink } from "@/components/ui";
import { formatNumber, isBelayError, rowId } from "@/lib/base";
import { listWaiting } from "@/lib/insight/views";
import {
  type IncidentView,
  listOwners,
  PAGE_LIMITS,
  readIncidentSessions,
  viewIncident,
} from "@/lib/operations/incidents";
import { readSessions } from "@/lib/operations/runs";
import { listHostNames } from "@/lib/platform/db";

const SESSIONS_OFFERED = 50;

type Props = { params: Promise<{ id: string }> };

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: `Incident ${(await params).id}` };
}

export default async function IncidentPage({ params }: Props): Promise<ReactNode> {
  const { ctx, actor, mayAct } = await requireCaller();
  const id = rowId.safeParse((await params).id).data ?? notFound();
  const incident = await viewIncident(ctx.db, id, PAGE_LIMITS).catch((error: unknown) => {
    throw isBelayError(error, "not_found") ? notFound() : error;
  });
  const { hostId, query, analyses, someAlerts, alerts, resolvedAt } = incident;
  const choices = mayAct && {
    hosts: await listHostNames(ctx.db),
    people: await listOwners(ctx.db, incident.ownerId),
  };
  const waiting = await listWaiting(ctx.db, id);
  const sessions = await readIncidentSessions(ctx.db, incident);
  const unattached = { incidentId: null, startedAt: { lte: resolvedAt ?? undefined } };
  const others = mayAct
    ? await readSessions(ctx.db, { where: unattached, take: SESSIONS_OFFERED })
    : undefined;
  const hasModel = !hasNoModel(ctx.models.status());
  const isAnalysing = analyses.some(({ endedAt }) => !endedAt);

  return (
    <>
      <IncidentHeader incident={incident} choices={choices} />
      {waiting.length > 0 && (
        <Section
          title="Waiting for approval"
          lead={resolvedAt && "The incident is over, so this may no longer be needed."}
        >
          {waiting.map(({ run, step }) => (
            <StepCard
              key={step.approval?.id}
              {...{ run, step, actor }}
              context={
                <TextLink href={`/runs/${run.id}`}>
                  Run {run.id}: {run.title}
                </TextLink>
              }
            />
          ))}
        </Section>
      )}
      <Section
        title="Finding"
        lead={
          hasModel &&
          analyses.length === 0 &&
          "A model reads the alerts and metrics, and cites what it relies on."
        }
        actions={mayAct && hasModel && !isAnalysing && <AskAnalyst incidentId={id} />}
      >
        {analyses.map((analysis) => (
          <Finding key={analysis.id} analysis={analysis} />
        ))}
        <NeedsModel what="A finding">
          {mayAct && hostId !== null && !resolvedAt && <TaskForm incidentId={id} />}
        </NeedsModel>
      </Section>
      <Section title="Timeline" lead={describeTimeline(incident)}>
        {(hostId !== null || query) && (
          <MetricChart
            incidentId={id}
            saved={incident.chart}
            openedMs={incident.openedAt.getTime()}
            resolvedMs={resolvedAt?.getTime()}
            marks={marksOf(incident)}
          />
        )}
        <Timeline entries={incident.timeline} />
        {mayAct && <NoteForm incidentId={id} />}
      </Section>
      <AgentSessions incidentId={id} sessions={sessions} others={others} />
      {alerts > 0 && (
        <Section
          title="Alerts"
          lead={
            alerts > someAlerts.length &&
            `${someAlerts.length} of ${formatNumber(alerts)}. The postmortem lists them all.`
          }
        >
          <AlertList alerts={someAlerts} />
        </Section>
      )}
    </>
  );
}

function describeTimeline({ hostId, query, isCut }: IncidentView): string {
  const chart =
    hostId !== null || query
      ? "The chart is shaded while the incident was open."
      : "Give the incident a host or a query to see a chart.";
  return `Times are in UTC. ${chart}${isCut ? " The earliest entries are only in the postmortem." : ""}`;
}

function marksOf({ timeline }: IncidentView): Mark[] {
  return timeline
    .filter(({ type, isAgentsChange }) => type === "execution.started" || isAgentsChange)
    .map(({ seq, at, command = "" }) => ({ seq, atMs: at.getTime(), command }));
}
