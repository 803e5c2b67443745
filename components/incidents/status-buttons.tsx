import type { ReactNode } from "react";
import {
  acknowledgeIncidentAction,
  reopenIncidentAction,
  resolveIncidentAction,
} from "@/app/actions/incidents";
import { Confirm, OneTapForm, Submit } from "@/components/ui";
import { plural } from "@/lib/base";
import type { IncidentRow } from "@/lib/operations/incidents";

type Props = Pick<IncidentRow, "id" | "status" | "firing">;

/** Acknowledge stays when it is done, so that no other button takes its place. */
export function StatusButtons(props: Props): ReactNode {
  const isOpen = props.status === "open";
  return (
    <>
      <OneTapForm action={acknowledgeIncidentAction} values={{ incidentId: props.id }}>
        <Submit variant={isOpen ? "primary" : undefined} disabled={!isOpen} className="w-36">
          Acknowledge
        </Submit>
      </OneTapForm>
      <div className="grid w-28">
        <ResolveOrReopen key={props.status === "resolved" ? "reopen" : "resolve"} {...props} />
      </div>
    </>
  );
}

function ResolveOrReopen({ id, status, firing }: Props): ReactNode {
  const values = { incidentId: id };
  const asking = { noun: "incident", name: `incident ${id}`, values };
  if (status === "resolved") {
    return (
      <Confirm verb="Reopen" action={reopenIncidentAction} {...asking}>
        Its timeline and chart go on, and its time to resolve counts on from its opening.
      </Confirm>
    );
  }
  if (firing > 0) {
    return (
      <Confirm verb="Resolve" action={resolveIncidentAction} {...asking}>
        {plural(firing, "alert is", "alerts are")} still firing. Repeats will not open the incident
        again.
      </Confirm>
    );
  }
  return (
    <OneTapForm action={resolveIncidentAction} values={values}>
      <Submit className="w-full">Resolve</Submit>
    </OneTapForm>
  );
}
