"use client";

import type { ReactNode } from "react";
import { type Action, ActionButton } from "./action-form";
import { Button } from "./button";
import { Dialog } from "./dialog";

interface ConfirmProps {
  /** Such as "Remove", "channel" and "#ops". */
  verb: string;
  noun: string;
  name: string;
  action: Action;
  values: Record<string, number>;
  /** What is lost. */
  children: ReactNode;
}

/** A button that asks before it takes something away. */
export function Confirm({ verb, noun, name, action, values, children }: ConfirmProps): ReactNode {
  return (
    <Dialog trigger={<Button>{verb}…</Button>} title={`${verb} ${name}?`} description={children}>
      <ActionButton action={action} values={values} variant="danger" label={`${verb} ${noun}`} />
    </Dialog>
  );
}
