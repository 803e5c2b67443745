"use client";

import type { ReactNode } from "react";
import { inviteAction } from "@/app/actions/people";
import { ActionForm, Submit } from "@/components/ui/action-form";
import { Field, Input } from "@/components/ui/fields";
import { Card } from "@/components/ui/layout";
import { ShownOnce, useShownOnce } from "@/components/ui/shown-once";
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
