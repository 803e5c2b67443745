"use client";

import type { ReactNode } from "react";
import { createKeyAction } from "@/app/actions/keys";
import {
  ActionForm,
  Card,
  Field,
  Input,
  Select,
  ShownOnce,
  Submit,
  useShownOnce,
} from "@/components/ui";
import { KeyRole } from "@/lib/platform/db";

export function KeyForm({ isAdmin }: { isAdmin: boolean }): ReactNode {
  const roles = Object.values(KeyRole).filter((role) => isAdmin || role !== "admin");
  const { action, made, successes } = useShownOnce(createKeyAction, "name");
  return (
    <Card className="space-y-4 p-4">
      <ActionForm key={successes} action={action} className="flex flex-wrap items-end gap-3">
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
      </ActionForm>
      {made && (
        <ShownOnce
          label={`The new key for ${made.owner}`}
          advice="Give it to the program now."
          value={made.value}
        />
      )}
    </Card>
  );
}
