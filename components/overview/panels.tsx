import type { ReactNode } from "react";
import { IncidentList } from "@/components/incidents/incident-list";
import { RiskBadge } from "@/components/runs/assessment";
import { STEP_LOOKS } from "@/components/runs/looks";
import { Meter } from "@/components/spend/caps";
import { Badge, Card, Link, RelativeTime, Section } from "@/components/ui";
import { formatNumber, plural } from "@/lib/base";
import { type Overview, STOPPED_HOURS } from "@/lib/insight/views";
import type { CapUse } from "@/lib/team/spend";
import { RowList } from "./row-list";

interface PanelProps {
  title: string;
  count?: number;
  link: { href: string; label: string };
  /** Shown in place of the children when the count is 0. */
  calm?: string;
  children: ReactNode;
}

function Panel({ title, count, link, calm, children }: PanelProps): ReactNode {
  const more = (
    <Link className="link shrink-0" href={link.href}>
      {link.label}
    </Link>
  );
  return (
    <Section title={count ? `${title}: ${formatNumber(count)}` : title} actions={more}>
      {count === 0 ? <Card className="px-3 py-6 text-center text-muted">{calm}</Card> : children}
    </Section>
  );
}

export function Waiting({ mine, mineCount, othersCount }: Overview): ReactNode {
  const rows = mine.map(({ run, step }) => ({
    href: `/runs/${run.id}#approval-${step.approval?.id}`,
    title: step.assessment?.summary ?? "",
    command: step.command,
    badge: <RiskBadge risk={step.risk ?? 0} />,
    note: step.approval && (
      <>
        On {run.host.name} · expires <RelativeTime at={step.approval.expiresAt} />
      </>
    ),
  }));
  const others = othersCount > 0 ? ` ${plural(othersCount, "waits", "wait")} for others.` : "";
  return (
    <Panel
      title="Waiting for you"
      count={mineCount}
      link={{ href: "/approvals", label: "All approvals" }}
      calm={`No command needs your approval.${others}`}
    >
      <RowList label="Waiting for you" rows={rows} />
    </Panel>
  );
}

export function OnFire({ incidents, incidentCount }: Overview): ReactNode {
  return (
    <Panel
      title="Open incidents"
      count={incidentCount}
      link={{ href: "/incidents", label: "All incidents" }}
      calm="No incident is open."
    >
      <IncidentList incidents={incidents} />
    </Panel>
  );
}

export function Stopped({ stopped, stoppedCount }: Overview): ReactNode {
  const rows = stopped.map(({ runId, at, command, status, why }) => ({
    href: `/runs/${runId}`,
    title: why,
    command,
    badge: <Badge {...STEP_LOOKS[status]} />,
    note: (
      <>
        Run {runId} · <RelativeTime at={at} />
      </>
    ),
  }));
  return (
    <Panel
      title={`Stopped in the last ${STOPPED_HOURS} hours`}
      count={stoppedCount}
      link={{ href: "/runs", label: "All runs" }}
      calm="No command was denied or rejected."
    >
      <RowList label="Stopped" rows={rows} />
    </Panel>
  );
}

export function Cost({ caps }: { caps: CapUse[] }): ReactNode {
  const used = caps.filter((it) => it.hasWarned || it.billed + (it.estimated ?? 0) + it.held > 0);
  return (
    <Panel
      title="Spend this month"
      count={used.length === 0 ? 0 : undefined}
      link={{ href: "/spend", label: "All spend" }}
      calm="No model has cost anything."
    >
      {used.toReversed().map((use) => (
        <Meter key={use.cap} use={use} />
      ))}
    </Panel>
  );
}
