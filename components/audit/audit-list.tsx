import type { ReactNode } from "react";
import { versionHref } from "@/components/rules/links";
import { Card, Link } from "@/components/ui";
import { formatUtc } from "@/lib/base";
import type { AuditRow } from "@/lib/team/audit";
import { EventItem } from "./event-item";

export function AuditList({ rows }: { rows: AuditRow[] }): ReactNode {
  return (
    <Card>
      <ul aria-label="Events" className="divide-y">
        {rows.map((row) => (
          <AuditItem key={row.seq} row={row} />
        ))}
      </ul>
    </Card>
  );
}

function AuditItem({ row }: { row: AuditRow }): ReactNode {
  const { seq, at, runId, host, version } = row;
  return (
    <EventItem row={row}>
      {host && <span className="wrap-anywhere">On {host}</span>}
      {runId !== null && (
        <Link className="link" href={`/runs/${runId}`}>
          Run {runId}
        </Link>
      )}
      {version && (
        <Link className="link" href={versionHref(version.id)}>
          Version {version.number}
        </Link>
      )}
      <time dateTime={at.toISOString()}>{formatUtc(at)}</time>
      <span className="lg:min-w-14 lg:text-right">Event {seq}</span>
    </EventItem>
  );
}
