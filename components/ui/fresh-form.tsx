"use client";

import { type ComponentProps, type ReactNode, useState } from "react";
import { ActionForm } from "./action-form";

/** A form that is emptied once its action has succeeded. */
export function FreshForm(props: Omit<ComponentProps<typeof ActionForm>, "onDone">): ReactNode {
  const [round, setRound] = useState(0);
  return <ActionForm key={round} {...props} onDone={() => setRound(round + 1)} />;
}
