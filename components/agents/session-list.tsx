import type { ReactNode } from "react";
import { CardList, Link, RelativeTime, Revealed } from "@/components/ui";
import { plural } from "@/lib/base";
import type { SessionRow } from "@/lib/operations/runs";

interface SessionListProps {
  sessions: SessionRow[];
  /** What stands at the end of a session's row. */
  aside?: (session: SessionRow) => ReactNode;
}

export function SessionList({ sessions, aside }: SessionListProps): ReactNode {
  return (
    <CardList label="Sessions">
      {sessions.map((session) => (
        <li key={session.id} className="flex items-center">
          <Link
            href={`/agents/${session.id}`}
            className="flex min-w-0 grow flex-wrap items-center gap-x-3 px-3 py-2.5 hover:bg-sunken/60"
          >
            <div className="min-w-0 grow basis-64">
              <Revealed as="p" className="font-medium wrap-anywhere" text={nameSession(session)} />
              <Revealed
                as="p"
                className="truncate font-mono text-xs/5 text-muted"
                text={session.project}
              />
            </div>
            <p className="text-xs/5 text-muted tabular-nums">
              #{session.id} · {plural(session.calls, "call")} ·{" "}
              <RelativeTime at={session.lastSeenAt} />
            </p>
          </Link>
          <div className="pr-3 empty:hidden">{aside?.(session)}</div>
        </li>
      ))}
    </CardList>
  );
}

export function nameSession({ agent }: SessionRow): string {
  return `${agent.client} for ${agent.user} on ${agent.machine}`;
}
