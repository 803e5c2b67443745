"use client";

import { type ReactNode, useState } from "react";
import { inviteAction } from "@/app/actions/people";
import { ActionForm, Submit } from "@/components/ui/action-form";
import { Field, Input } from "@/components/ui/fields";
import { Card } from "@/components/ui/layout";
import { RoleSelect } from "./role-select";

export function InviteForm(): ReactNode {
  const [link, setLink] = useState<string>();
  return (
    <Card className="space-y-4 p-4">
      <ActionForm
        action={inviteAction}
        onDone={({ value }) => setLink(value)}
        className="flex flex-wrap items-end gap-3"
      >
        <Field label="Email" className="grow basis-56">
          <Input name="email" type="email" required autoComplete="off" />
        </Field>
        <Field label="Role">
          <RoleSelect defaultValue="approver" />
        </Field>
        <Submit variant="primary">Create link</Submit>
      </ActionForm>
      {link && (
        <Field label="One-time link" hint="Send it to them yourself. It is not shown again.">
          <Input
            key={link}
            readOnly
            autoFocus
            value={link}
            onFocus={(event) => event.currentTarget.select()}
            className="font-mono"
          />
        </Field>
      )}
    </Card>
  );
}
