"use client";

import type { ReactNode } from "react";
import { openIncidentAction } from "@/app/actions/incidents";
import { ActionForm, Button, Dialog, Field, Input, type Named, Submit } from "@/components/ui";
import { IncidentFields } from "./incident-fields";

export function OpenDialog({ hosts }: { hosts: Named[] }): ReactNode {
  return (
    <Dialog
      trigger={<Button>Open an incident…</Button>}
      title="Open an incident"
      description="You become its owner. Runs on its host join its timeline until it is resolved."
    >
      <ActionForm action={openIncidentAction} className="grid gap-3">
        <Field label="What is wrong?">
          <Input name="title" required autoComplete="off" />
        </Field>
        <IncidentFields severity="warning" hostId={hosts[0]?.id} hosts={hosts} />
        <Submit variant="primary" className="w-fit">
          Open incident
        </Submit>
      </ActionForm>
    </Dialog>
  );
}
