import type { ReactNode } from "react";
import { Field, Input } from "./fields";

/** The first and last day of a filter. */
export function DateRangeFields({ from, to }: { from?: string; to?: string }): ReactNode {
  return (
    <>
      <Field label="From">
        <Input type="date" name="from" defaultValue={from} />
      </Field>
      <Field label="To">
        <Input type="date" name="to" defaultValue={to} />
      </Field>
    </>
  );
}
