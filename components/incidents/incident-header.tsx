import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, buttonStyle, Card, PageHeader, RelativeTime, Revealed } from "@/components/ui";
import { formatDuration } from "@/lib/base";
import type { IncidentRow } from "@/lib/operations/incidents";
import { type Choices, EditDialog } from "./edit-dialog";
import { ORIGINS, SEVERITY_LOOKS, STATUS_LOOKS } from "./looks";
import { StatusButtons } from "./status-buttons";

interface HeaderProps {
  incident: IncidentRow;
  /** Only for someone who may act. */
  choices: Choices | false;
}

export function IncidentHeader({ incident, choices }: HeaderProps): ReactNode {
  const { id, status, severity, openedAt, hostId, ownerId, query } = incident;
  const lead = (
    <div className="flex flex-wrap items-center gap-2">
      <span role="status" aria-label="Incident status">
        <Badge {...STATUS_LOOKS[status]} />
      </span>
      <Badge {...SEVERITY_LOOKS[severity]} />
      <span>
        Incident {id}, opened {ORIGINS[incident.origin]} <RelativeTime at={openedAt} />
      </span>
    </div>
  );
  const actions = (
    <div className="flex flex-wrap gap-2">
      {choices && <StatusButtons {...{ id, status }} firing={incident.firing} />}
      {choices && <EditDialog {...{ id, severity, hostId, ownerId, query }} {...choices} />}
      <a className={buttonStyle()} href={`/api/internal/incidents/${id}/postmortem`} download>
        <Download /> Postmortem
      </a>
    </div>
  );
  return (
    <>
      <PageHeader title={<Revealed text={incident.title} />} lead={lead} actions={actions} />
      <Facts incident={incident} />
    </>
  );
}

function Facts({ incident }: { incident: IncidentRow }): ReactNode {
  const { host, owner, openedAt, acknowledgedAt, resolvedAt } = incident;
  const after = (at: Date | null): string | null =>
    at && formatDuration(Math.max(1000, at.getTime() - openedAt.getTime()));
  const facts = {
    Host: host?.name ?? "None",
    Owner: owner?.name ?? "Nobody",
    "Time to acknowledge": after(acknowledgedAt) ?? (resolvedAt ? "Nobody did" : "Not yet"),
    "Time to resolve": after(resolvedAt) ?? "Not yet",
  };
  return (
    <Card className="px-4 py-3">
      <dl className="grid grid-cols-2 gap-3 tabular-nums md:grid-cols-4">
        {Object.entries(facts).map(([name, value]) => (
          <div key={name} className="min-w-0">
            <dt className="text-xs text-muted">{name}</dt>
            <dd className="font-medium wrap-anywhere">{value}</dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}
