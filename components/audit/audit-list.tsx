import type { ReactNode } from "react";
import { versionHref } from "@/components/rules/links";
import { CardList, TextLink } from "@/components/ui";
import { formatUtc } from "@/lib/base";
import type { AuditRow } from "@/lib/team/audit";
import { EventItem } from "./event-item";

export function AuditList({ rows }: { rows: AuditRow[] }): ReactNode {
  return (
    <CardList label="Events">
      {rows.map((row) => (
        <AuditItem key={row.seq} row={row} />
      ))}
    </CardList>
  );
}

function AuditItem({ row }: { row: AuditRow }): ReactNode {
  const { seq, at, runId, host, version } = row;
  return (
    <EventItem row={row}>
      {host && <span className="wrap-anywhere">On {host}</span>}
      {runId !== null && <TextLink href={`/runs/${runId}`}>Run {runId}</TextLink>}
      {version && <TextLink href={versionHref(version.id)}>Version {version.number}</TextLink>}
      <time dateTime={at.toISOString()}>{formatUtc(at)}</time>
      <span className="lg:min-w-14 lg:text-right">Event {seq}</span>
    </EventItem>
  );
}
