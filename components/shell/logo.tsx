import type { ReactNode } from "react";

/** A figure-eight, the plate that a belayer's rope runs through. */
export function Logo(): ReactNode {
  return (
    <span className="flex items-center gap-1.5 text-base font-semibold tracking-tight">
      <svg aria-hidden viewBox="0 0 24 24" className="size-5 fill-none stroke-accent stroke-[2.5]">
        <circle cx="12" cy="6.5" r="3.5" />
        <circle cx="12" cy="16" r="6" />
      </svg>
      Belay
    </span>
  );
}
