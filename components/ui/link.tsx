"use client";

import NextLink, { useLinkStatus } from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { createPortal } from "react-dom";

/** Every page shows the present, so none is fetched ahead. A bar shows while one loads. */
export function Link({ children, ...props }: ComponentProps<typeof NextLink>): ReactNode {
  return (
    <NextLink prefetch={false} {...props}>
      {children}
      <LoadingBar />
    </NextLink>
  );
}

function LoadingBar(): ReactNode {
  if (!useLinkStatus().pending) return null;
  return createPortal(
    <div
      role="progressbar"
      aria-label="Loading the page"
      className="pointer-events-none fixed inset-x-0 top-0 z-50 h-0.5 origin-left bg-accent motion-safe:animate-loading"
    />,
    document.body,
  );
}
