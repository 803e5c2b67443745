"use client";

import { type ReactNode, useState } from "react";
import { inviteAction } from "@/app/actions/people";
import { ActionForm, Submit } from "@/components/ui/action-form";
import { Field, Input } from "@/components/ui/fields";
import { Card } from "@/components/ui/layout";
import { ShownOnce } from "@/components/ui/shown-once";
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
      {link && <ShownOnce label="One-time link" advice="Send it to them yourself." value={link} />}
    </Card>
  );
}
