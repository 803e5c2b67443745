import type { ReactNode } from "react";
import { PageHeader, RelativeTime, Revealed, TextLink } from "@/components/ui";
import { plural } from "@/lib/base";
import type { SessionRow } from "@/lib/operations/runs";
import { nameSession } from "./session-list";

export function SessionHeader({ session }: { session: SessionRow }): ReactNode {
  const { id, project, calls, startedAt, lastSeenAt, incidentId } = session;
  const lead = (
    <p>
      Session {id} in <Revealed as="code" text={project} />. {plural(calls, "call")}, begun{" "}
      <RelativeTime at={startedAt} /> and last active <RelativeTime at={lastSeenAt} />.
      {incidentId && (
        <>
          {" "}
          Attached to <TextLink href={`/incidents/${incidentId}`}>incident {incidentId}</TextLink>.
        </>
      )}
    </p>
  );
  return <PageHeader title={<Revealed text={nameSession(session)} />} lead={lead} />;
}
