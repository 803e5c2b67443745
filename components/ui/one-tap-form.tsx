"use client";

import { type ComponentProps, type ReactNode, useRef } from "react";
import { type Action, ActionForm } from "./action-form";

/** A second tap lands this close to the first, and this soon after the page has changed. */
const NEAR_PIXELS = 24;
const SOON_MS = 1000;

/**
 * A form whose action moves things on the page, as when a banner goes. The second tap of a double
 * tap is dropped, so that it cannot press whatever has moved under the finger.
 */
export function OneTapForm({ action, ...props }: ComponentProps<typeof ActionForm>): ReactNode {
  const lastTap = useRef<MouseEvent | null>(null);

  const guarded: Action = async (form) => {
    const first = lastTap.current;
    const drop = (next: MouseEvent): void => {
      if (!first || Math.hypot(next.x - first.x, next.y - first.y) > NEAR_PIXELS) return;
      next.preventDefault();
      next.stopImmediatePropagation();
    };
    window.addEventListener("click", drop, true);
    try {
      return await action(form);
    } finally {
      setTimeout(() => window.removeEventListener("click", drop, true), SOON_MS);
    }
  };

  return (
    // A click that a key made has a `detail` of 0, and no place.
    <div onClickCapture={({ nativeEvent: it }) => (lastTap.current = it.detail > 0 ? it : null)}>
      <ActionForm {...props} action={guarded} errorsAsToast />
    </div>
  );
}
