import type { ReactNode } from "react";
import { addChannelAction } from "@/app/actions/notifications";
import { CodeInput, Field, Input, SecretForm, Select, Submit } from "@/components/ui";
import { KIND_NAMES } from "./looks";

export function ChannelForm(): ReactNode {
  return (
    <SecretForm
      action={addChannelAction}
      label="Signing secret for"
      ownerField="name"
      advice="Give it to the receiver now."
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
    </SecretForm>
  );
}
