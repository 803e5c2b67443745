"use client";

import type { ReactNode } from "react";
import { inviteAction } from "@/app/actions/people";
import { ActionForm, Card, Field, Input, ShownOnce, Submit, useShownOnce } from "@/components/ui";
import { RoleSelect } from "./role-select";

export function InviteForm(): ReactNode {
  const { action, made } = useShownOnce(inviteAction, "email");
  return (
    <Card className="space-y-4 p-4">
      <ActionForm action={action} className="flex flex-wrap items-end gap-3">
        <Field label="Email" className="grow basis-56">
          <Input name="email" type="email" required autoComplete="off" />
        </Field>
        <Field label="Role">
          <RoleSelect defaultValue="approver" />
        </Field>
        <Submit variant="primary">Create link</Submit>
      </ActionForm>
      {made && (
        <ShownOnce
          label={`One-time link for ${made.owner}`}
          advice="Send it to them yourself."
          value={made.value}
        />
      )}
    </Card>
  );
}
