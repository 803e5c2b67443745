"use client";

import { type ReactNode, useState } from "react";
import { acknowledgeEmergencyAction } from "@/app/actions/incidents";
import {
  ButtonLink,
  Notice,
  OneTapForm,
  RelativeTime,
  Revealed,
  Section,
  Submit,
} from "@/components/ui";
import type { Message } from "@/lib/team/notifications";

type Shown = Message & { id: number; raisedAt: Date };

interface ListProps {
  pending: Shown[];
  lead: string;
  mayAct: boolean;
}

/** Each keeps its place until the page is left, so that the next never slides under a finger. */
export function EmergencyList({ pending, lead, mayAct }: ListProps): ReactNode {
  const [shown, setShown] = useState(pending);
  const added = pending.filter(({ id }) => !shown.some((it) => it.id === id));
  if (added.length > 0) setShown([...shown, ...added]);
  if (shown.length === 0) return null;
  return (
    <Section title="Emergencies" lead={lead}>
      {shown.map((emergency) => (
        <EmergencyNotice
          key={emergency.id}
          {...{ emergency, mayAct }}
          isPending={pending.some(({ id }) => id === emergency.id)}
        />
      ))}
    </Section>
  );
}

interface NoticeProps {
  emergency: Shown;
  isPending: boolean;
  mayAct: boolean;
}

function EmergencyNotice({ emergency, isPending, mayAct }: NoticeProps): ReactNode {
  const { id: emergencyId, raisedAt, summary, details, path } = emergency;
  const [isAnsweredHere, setIsAnsweredHere] = useState(false);
  const ending = isAnsweredHere ? "Acknowledged" : "Dealt with";
  const actions = (
    <>
      <ButtonLink href={path}>Look</ButtonLink>
      {(mayAct || !isPending) && (
        <OneTapForm
          action={acknowledgeEmergencyAction}
          values={{ emergencyId }}
          onDone={() => setIsAnsweredHere(true)}
        >
          <Submit
            variant={isPending ? "primary" : undefined}
            disabled={!isPending}
            className="w-36"
          >
            {isPending ? "Acknowledge" : ending}
          </Submit>
        </OneTapForm>
      )}
    </>
  );
  return (
    <Notice tone={isPending ? "bad" : "neutral"} title={summary} actions={actions}>
      <Revealed text={details.join(" ")} /> Raised <RelativeTime at={raisedAt} />.
    </Notice>
  );
}
