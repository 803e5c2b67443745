"use client";

import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import type { ReactNode } from "react";
import { Button } from "./button";

const PLACES = {
  // High on the screen, so that a phone's keyboard does not cover it.
  middle: "inset-x-3 top-[8dvh] mx-auto max-h-[84dvh] max-w-lg rounded-lg border",
  side: "inset-y-0 right-0 w-full max-w-2xl border-l",
};

interface DialogProps extends Pick<Radix.DialogProps, "open" | "defaultOpen" | "onOpenChange"> {
  trigger?: ReactNode;
  title: string;
  description: ReactNode;
  place?: keyof typeof PLACES;
  children: ReactNode;
}

export function Dialog(props: DialogProps): ReactNode {
  const { trigger, title, description, place = "middle", children, ...root } = props;
  return (
    <Radix.Root {...root}>
      {trigger && <Radix.Trigger asChild>{trigger}</Radix.Trigger>}
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Radix.Content
          onOpenAutoFocus={focusWhatIsAsked}
          className={clsx("fixed z-40 overflow-y-auto bg-surface p-4 shadow-xl", PLACES[place])}
        >
          <Radix.Title className="pr-10 text-base font-semibold wrap-anywhere">{title}</Radix.Title>
          <Radix.Description className="mt-1 mb-4 wrap-anywhere text-muted">
            {description}
          </Radix.Description>
          {children}
          <Radix.Close asChild>
            <Button variant="quiet" aria-label="Close" className="absolute top-2 right-2">
              <X />
            </Button>
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** Typing into a list that comes first would change its choice, such as whether to keep an undo copy. */
function focusWhatIsAsked(event: Event): void {
  const field = (event.target as Element).querySelector<HTMLElement>(
    "input:required, textarea:required",
  );
  if (!field) return;
  event.preventDefault();
  field.focus({ preventScroll: true });
}
