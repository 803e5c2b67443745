"use client";

import type { ReactNode } from "react";
import { addChannelAction } from "@/app/actions/notifications";
import {
  ActionForm,
  Card,
  CodeInput,
  Field,
  Input,
  Select,
  ShownOnce,
  Submit,
  useShownOnce,
} from "@/components/ui";
import { KIND_NAMES } from "./looks";

export function ChannelForm(): ReactNode {
  const { action, made, successes } = useShownOnce(addChannelAction, "name");
  return (
    <Card className="space-y-4 p-4">
      <ActionForm
        // A fresh form, so that the URL leaves the screen.
        key={successes}
        action={action}
        className="flex flex-wrap items-end gap-3"
      >
        <Field label="Kind">
          <Select name="kind" options={KIND_NAMES} />
        </Field>
        <Field label="Name" className="grow basis-32">
          <Input name="name" required autoComplete="off" />
        </Field>
        <Field label="Webhook URL" className="grow-3 basis-64">
          <CodeInput name="url" inputMode="url" required />
        </Field>
        <Submit variant="primary">Add channel</Submit>
      </ActionForm>
      {made && (
        <ShownOnce
          label={`Signing secret for ${made.owner}`}
          advice="Give it to the receiver now."
          value={made.value}
        />
      )}
    </Card>
  );
}
