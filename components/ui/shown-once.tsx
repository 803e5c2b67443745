"use client";

import { type ReactNode, useState } from "react";
import type { Action } from "./action-form";
import { Field, Input } from "./fields";

interface Making {
  action: Action;
  /** The secret that the latest try made, and whom or what it is for. */
  made?: { value: string; owner: string };
  successes: number;
}

/** Wraps an action that makes a secret, so that an earlier one never passes for its answer. */
export function useShownOnce(make: Action, ownerField: string): Making {
  const [state, setState] = useState<Omit<Making, "action">>({ successes: 0 });
  async function action(form: FormData): ReturnType<Action> {
    let made: Making["made"];
    let succeeded = false;
    try {
      const result = await make(form);
      succeeded = !result.error;
      if (result.value) made = { value: result.value, owner: String(form.get(ownerField)).trim() };
      return result;
    } finally {
      setState(({ successes }) => ({ made, successes: successes + Number(succeeded) }));
    }
  }
  return { ...state, action };
}

/** A secret that was just made, selected and ready to copy. */
export function ShownOnce(props: { label: string; advice: string; value: string }): ReactNode {
  const { label, advice, value } = props;
  return (
    <Field label={label} hint={`${advice} It is not shown again.`}>
      <Input
        key={value}
        readOnly
        autoFocus
        value={value}
        onFocus={(event) => event.currentTarget.select()}
        className="font-mono"
      />
    </Field>
  );
}
