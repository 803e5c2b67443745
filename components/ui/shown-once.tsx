"use client";

import type { ReactNode } from "react";
import { Field, Input } from "./fields";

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
