import type { ReactNode } from "react";
import { changeSessionAction } from "@/app/actions/incidents";
import { nameSession, SessionList } from "@/components/agents/session-list";
import { ActionButton, ActionForm, Field, Section, Select, Submit } from "@/components/ui";
import type { SessionRow } from "@/lib/operations/runs";

interface AgentSessionsProps {
  incidentId: number;
  sessions: SessionRow[];
  /** Those that this person can attach. Missing for a viewer. */
  others?: SessionRow[];
}

export function AgentSessions({ incidentId, sessions, others }: AgentSessionsProps): ReactNode {
  if (sessions.length === 0 && !others?.length) return null;
  const detach = ({ id, incidentId: attachedTo }: SessionRow): ReactNode =>
    attachedTo === incidentId && (
      <ActionButton
        action={changeSessionAction}
        values={{ incidentId, sessionId: id }}
        label="Detach"
      />
    );
  return (
    <Section
      title="Agent sessions"
      lead="Calls on this host or its cluster while the incident was open are on the timeline. Attach a session to add all of its calls."
    >
      {sessions.length > 0 && <SessionList sessions={sessions} aside={others && detach} />}
      {others && others.length > 0 && (
        <ActionForm
          action={changeSessionAction}
          values={{ incidentId, isAttached: "true" }}
          className="flex flex-wrap items-end gap-3"
        >
          <Field label="Session" className="grow basis-64">
            <Select
              name="sessionId"
              className="w-full"
              options={others.map((it) => ({
                id: it.id,
                name: `#${it.id} ${nameSession(it)}, in ${it.project}`,
              }))}
            />
          </Field>
          <Submit>Attach</Submit>
        </ActionForm>
      )}
    </Section>
  );
}
