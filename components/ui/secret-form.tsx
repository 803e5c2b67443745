"use client";

import { type ReactNode, useState } from "react";
import { type Action, ActionForm } from "./action-form";
import { Field, Input } from "./fields";
import { Card } from "./layout";

interface SecretFormProps {
  action: Action;
  /** Such as "The new key for". What was typed into `ownerField` completes it. */
  label: string;
  ownerField: string;
  advice: string;
  /** Otherwise a success empties the form, so that what was typed leaves the screen. */
  keepsFields?: boolean;
  children: ReactNode;
}

/** A form that makes a secret, and shows it once, selected and ready to copy. */
export function SecretForm(props: SecretFormProps): ReactNode {
  const { action, label, ownerField, advice, keepsFields, children } = props;
  const [made, setMade] = useState<{ value: string; owner: string }>();
  const [round, setRound] = useState(0);

  async function make(form: FormData): ReturnType<Action> {
    let latest: typeof made;
    try {
      const result = await action(form);
      if (!result.error && !keepsFields) setRound((before) => before + 1);
      if (result.value)
        latest = { value: result.value, owner: String(form.get(ownerField)).trim() };
      return result;
    } finally {
      // After a failure too, so that an earlier secret never passes for this answer.
      setMade(latest);
    }
  }

  return (
    <Card className="space-y-4 p-4">
      <ActionForm key={round} action={make} className="flex flex-wrap items-end gap-3">
        {children}
      </ActionForm>
      {made && (
        <Field label={`${label} ${made.owner}`} hint={`${advice} It is not shown again.`}>
          <Input
            key={made.value}
            readOnly
            autoFocus
            value={made.value}
            onFocus={(event) => event.currentTarget.select()}
            className="font-mono"
          />
        </Field>
      )}
    </Card>
  );
}
