import type { ReactNode } from "react";
import { createKeyAction } from "@/app/actions/keys";
import {
  Checkbox,
  Checkboxes,
  Disclosure,
  Field,
  Input,
  type Named,
  SecretForm,
  Select,
  Submit,
} from "@/components/ui";
import { KeyRole } from "@/lib/platform/db";

const LIVES = [
  { id: "", name: "Never" },
  ...[7, 30, 90, 365].map((days) => ({ id: days, name: `In ${days} days` })),
];

export function KeyForm({ isAdmin, hosts }: { isAdmin: boolean; hosts: Named[] }): ReactNode {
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
      <Field label="Expires">
        <Select name="days" options={LIVES} />
      </Field>
      <div className="basis-full">
        <Disclosure label="Limit it to some hosts">
          <Checkboxes
            legend="Hosts"
            hint="With none ticked, it holds for all. Hooks use “external agents”."
          >
            {hosts.map(({ id, name }) => (
              <Checkbox key={id} name="hostIds" value={id}>
                {name}
              </Checkbox>
            ))}
          </Checkboxes>
        </Disclosure>
      </div>
      <Submit variant="primary">Create key</Submit>
    </SecretForm>
  );
}
