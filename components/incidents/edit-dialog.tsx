"use client";

import { type ReactNode, useState } from "react";
import { changeIncidentAction } from "@/app/actions/incidents";
import {
  ActionForm,
  type ActionResult,
  Button,
  CodeTextarea,
  Dialog,
  Field,
  type Named,
  Select,
  Submit,
} from "@/components/ui";
import type { IncidentRow } from "@/lib/operations/incidents";
import { IncidentFields } from "./incident-fields";

export interface Choices {
  hosts: Named[];
  people: Named<string>[];
}

type Editable = Pick<IncidentRow, "id" | "severity" | "hostId" | "ownerId" | "query">;

export function EditDialog(props: Editable & Choices): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <Dialog
      open={isOpen}
      onOpenChange={setIsOpen}
      trigger={<Button>Edit…</Button>}
      title={`Edit incident ${props.id}`}
      description="Another host or query replaces the saved chart."
    >
      <EditForm {...props} onDone={() => setIsOpen(false)} />
    </Dialog>
  );
}

/** Sends only what was edited, so that it undoes nothing that others changed while it was open. */
function EditForm(props: Editable & Choices & { onDone: () => void }): ReactNode {
  const [atFirst] = useState(props);
  const { id: incidentId, severity, hostId, ownerId, query, people } = atFirst;

  function saveEdited(form: FormData): Promise<ActionResult> {
    for (const [name, value] of Object.entries({ severity, hostId, ownerId, query }))
      if (form.get(name) === String(value ?? "")) form.delete(name);
    return changeIncidentAction(form);
  }

  return (
    <ActionForm
      action={saveEdited}
      values={{ incidentId }}
      onDone={props.onDone}
      className="grid gap-3"
    >
      <IncidentFields {...atFirst} />
      <Field label="Owner">
        <Select
          name="ownerId"
          defaultValue={ownerId ?? ""}
          options={[...people, { id: "", name: "Nobody" }]}
        />
      </Field>
      <Field label="Query for the chart" hint="PromQL. Leave it empty for the host’s own samples.">
        <CodeTextarea name="query" defaultValue={query ?? ""} />
      </Field>
      <Submit variant="primary" className="w-fit">
        Save
      </Submit>
    </ActionForm>
  );
}
