import type { ReactNode } from "react";
import { createPortal } from "react-dom";

export function LoadingBar(): ReactNode {
  return createPortal(
    <div
      role="progressbar"
      aria-label="Loading the page"
      className="pointer-events-none fixed inset-x-0 top-0 z-50 h-0.5 origin-left bg-accent motion-safe:animate-loading"
    />,
    document.body,
  );
}
