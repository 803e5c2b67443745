import type { ReactNode } from "react";
import { inviteAction } from "@/app/actions/people";
import { Field, Input, SecretForm, Submit } from "@/components/ui";
import { RoleSelect } from "./role-select";

export function InviteForm(): ReactNode {
  return (
    <SecretForm
      action={inviteAction}
      label="One-time link for"
      ownerField="email"
      advice="Send it to them yourself."
      keepsFields
    >
      <Field label="Email" className="grow basis-56">
        <Input name="email" type="email" required autoComplete="off" />
      </Field>
      <Field label="Role">
        <RoleSelect defaultValue="approver" />
      </Field>
      <Submit variant="primary">Create link</Submit>
    </SecretForm>
  );
}
