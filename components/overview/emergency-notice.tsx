import type { ReactNode } from "react";
import { acknowledgeEmergencyAction } from "@/app/actions/incidents";
import { ActionForm, Submit } from "@/components/ui/action-form";
import { buttonStyle } from "@/components/ui/button";
import { Revealed } from "@/components/ui/code";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { RelativeTime } from "@/components/ui/time";
import type { Emergency } from "@/lib/db/generated/client";
import { messageOfEmergency } from "@/lib/notifications/emergencies";

export function EmergencyNotice(props: { emergency: Emergency; mayAct: boolean }): ReactNode {
  const { id: emergencyId, raisedAt } = props.emergency;
  const { summary, details, path } = messageOfEmergency(props.emergency);
  const actions = (
    <>
      <Link className={buttonStyle()} href={path}>
        Look
      </Link>
      {props.mayAct && (
        <ActionForm action={acknowledgeEmergencyAction} values={{ emergencyId }} errorsAsToast>
          <Submit variant="primary">Acknowledge</Submit>
        </ActionForm>
      )}
    </>
  );
  return (
    <Notice tone="bad" title={summary} actions={actions}>
      <Revealed text={details.join(" ")} /> Raised <RelativeTime at={raisedAt} />.
    </Notice>
  );
}
