import type { ReactNode } from "react";
import { Badge, CardList, Link, RelativeTime, Revealed } from "@/components/ui";
import { formatNumber, plural } from "@/lib/base";
import type { IncidentRow } from "@/lib/operations/incidents";
import { SEVERITY_LOOKS, STATUS_LOOKS } from "./looks";

export function IncidentList({ incidents }: { incidents: IncidentRow[] }): ReactNode {
  return (
    <CardList label="Incidents">
      {incidents.map((incident) => (
        <li key={incident.id}>
          <Link
            href={`/incidents/${incident.id}`}
            className="flex flex-wrap items-start gap-x-3 gap-y-1.5 px-3 py-2.5 hover:bg-sunken/60"
          >
            <div className="min-w-0 grow basis-64">
              <Revealed as="p" className="truncate font-medium" text={incident.title} />
              <p className="text-xs/5 wrap-anywhere text-muted tabular-nums">
                {describe(incident)} · <RelativeTime at={incident.openedAt} />
              </p>
            </div>
            <div className="flex gap-1.5">
              <Badge {...SEVERITY_LOOKS[incident.severity]} />
              <Badge {...STATUS_LOOKS[incident.status]} />
            </div>
          </Link>
        </li>
      ))}
    </CardList>
  );
}

function describe({ id, host, owner, alerts, firing }: IncidentRow): string {
  const alerting = alerts > 0 && `${formatNumber(firing)} of ${plural(alerts, "alert")} firing`;
  return [`#${id}`, host?.name, alerting, owner?.name].filter(Boolean).join(" · ");
}
