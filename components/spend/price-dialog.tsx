"use client";

import { type ReactNode, useState } from "react";
import { savePriceAction } from "@/app/actions/spend";
import { ActionForm, Button, CodeInput, Dialog, Field, Select, Submit } from "@/components/ui";
import type { Price } from "@/lib/platform/db";
import { type ModelName, PROVIDER_NAMES } from "@/lib/team/spend";
import { DollarsInput } from "./dollars-input";

interface PriceDialogProps {
  label: string;
  /** Left out, the admin types it. */
  name?: ModelName;
  price?: Price;
}

export function PriceDialog({ label, name, price }: PriceDialogProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <Dialog
      open={isOpen}
      onOpenChange={setOpen}
      trigger={<Button>{label}</Button>}
      title={name ? `The price of ${name.model}` : "Add a price"}
      description="In US dollars. A call costs the sum of the three. Enter 0 for a server of your own."
    >
      <ActionForm
        action={savePriceAction}
        values={name && { ...name }}
        onDone={() => setOpen(false)}
        className="grid gap-3 sm:grid-cols-3"
      >
        {!name && (
          <>
            <Field label="Provider">
              <Select name="provider">
                <option value="anthropic">{PROVIDER_NAMES.anthropic}</option>
                <option value="openai">{PROVIDER_NAMES.openai}</option>
              </Select>
            </Field>
            <Field label="Model" className="sm:col-span-2">
              <CodeInput name="model" required />
            </Field>
          </>
        )}
        <Field label="Million tokens in">
          <DollarsInput name="perMillionIn" nanos={price?.perMillionIn} />
        </Field>
        <Field label="Million tokens out">
          <DollarsInput name="perMillionOut" nanos={price?.perMillionOut} />
        </Field>
        <Field label="Each call">
          <DollarsInput name="perCall" nanos={price?.perCall ?? 0} />
        </Field>
        <Submit variant="primary">Save price</Submit>
      </ActionForm>
    </Dialog>
  );
}
