import { Bot, Cog, User } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { versionHref } from "@/components/rules/links";
import { Revealed } from "@/components/ui/code";
import { Card } from "@/components/ui/layout";
import type { AuditRow } from "@/lib/audit/rows";

/** The icon tells a person who is called "Belay" from Belay. */
const ACTORS = {
  person: { Icon: User, label: "Person", colour: "text-accent" },
  model: { Icon: Bot, label: "Model", colour: "text-muted" },
  system: { Icon: Cog, label: "System", colour: "text-muted" },
};

const MAX_SHOWN = 600;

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
  const { seq, at, who, action, command, detail, runId, version } = row;
  const { Icon, label, colour } = ACTORS[row.actorKind];
  return (
    <li className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-2.5 px-3 py-2.5 lg:grid-cols-[auto_minmax(0,1fr)_auto]">
      <Icon role="img" aria-label={label} className={`mt-0.5 ${colour}`} />
      <div className="wrap-anywhere">
        <p>
          <span className="font-medium">
            <Revealed text={who} />
          </span>{" "}
          <Revealed text={action} />
        </p>
        {command && (
          <p dir="ltr" className="font-mono text-[13px]/5 whitespace-pre-wrap">
            <Revealed text={shortened(command)} />
          </p>
        )}
        {detail && (
          <p className="text-xs/5 whitespace-pre-line text-muted">
            <Revealed text={shortened(detail)} />
          </p>
        )}
      </div>
      <p className="flex flex-wrap content-start gap-x-3 text-xs/5 text-muted tabular-nums max-lg:col-start-2">
        {runId !== null && (
          <Link className="link" href={`/runs/${runId}`} prefetch={false}>
            Run {runId}
          </Link>
        )}
        {version && (
          <Link className="link" href={versionHref(version.id)} prefetch={false}>
            Version {version.number}
          </Link>
        )}
        <time dateTime={at.toISOString()}>{at.toISOString().slice(0, 19).replace("T", " ")}</time>
        <span className="lg:min-w-14 lg:text-right">Event {seq}</span>
      </p>
    </li>
  );
}

function shortened(text: string): string {
  if (text.length <= MAX_SHOWN) return text;
  return `${text.slice(0, MAX_SHOWN)}… (the rest is in the export)`;
}
