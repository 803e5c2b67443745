import type { ReactNode } from "react";
import { createKeyAction } from "@/app/actions/keys";
import { Field, Input, SecretForm, Select, Submit } from "@/components/ui";
import { KeyRole } from "@/lib/platform/db";

export function KeyForm({ isAdmin }: { isAdmin: boolean }): ReactNode {
  const roles = Object.values(KeyRole).filter((role) => isAdmin || role !== "admin");
  return (
    <SecretForm
      action={createKeyAction}
      label="The new key for"
      ownerField="name"
      advice="Give it to the program now."
    >
      <Field label="Name" className="grow basis-56">
        <Input name="name" required autoComplete="off" placeholder="For example: Alertmanager" />
      </Field>
      <Field label="Role">
        <Select name="role" options={roles} />
      </Field>
      {isAdmin && (
        <Field label="Belongs to">
          <Select name="isShared">
            <option value="true">The team</option>
            <option value="false">Me</option>
          </Select>
        </Field>
      )}
      <Submit variant="primary">Create key</Submit>
    </SecretForm>
  );
}
