import type { ReactNode } from "react";
import { Badge, Card, RelativeTime } from "@/components/ui";
import { plural } from "@/lib/base";
import { describeLabels, nameAlert, type StoredAlert } from "@/lib/operations/incidents";
import { STATUS_LOOKS } from "./looks";

const FIRING = { ...STATUS_LOOKS.open, label: "Firing" };

export function AlertList({ alerts }: { alerts: StoredAlert[] }): ReactNode {
  return (
    <Card id="alerts">
      <ul aria-label="Alerts" className="divide-y">
        {alerts.map((alert) => (
          <AlertItem key={alert.id} alert={alert} />
        ))}
      </ul>
    </Card>
  );
}

function AlertItem({ alert }: { alert: StoredAlert }): ReactNode {
  const { labels, annotations, startsAt, resolvedAt, repeats } = alert;
  const name = nameAlert(alert);
  const further = Object.entries(annotations).filter(([, text]) => !name.includes(text));
  return (
    <li className="flex items-start gap-3 px-3 py-2.5">
      <div className="min-w-0 grow text-xs/5 wrap-anywhere text-muted">
        <p className="text-sm font-medium text-ink">{name}</p>
        {further.map(([key, text]) => (
          <p key={key} className="line-clamp-6 whitespace-pre-line">
            {key}: {text}
          </p>
        ))}
        <p className="font-mono">{describeLabels(labels)}</p>
        <p>
          Began <RelativeTime at={startsAt} />
          {repeats > 0 && ` · sent again ${plural(repeats, "time")}`}
        </p>
      </div>
      <Badge {...(resolvedAt ? STATUS_LOOKS.resolved : FIRING)} />
    </li>
  );
}
