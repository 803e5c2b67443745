"use client";

import NextLink, { useLinkStatus } from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { LoadingBar } from "./loading-bar";

/** Every page shows the present, so none is fetched ahead. A bar shows while one loads. */
export function Link({ children, ...props }: ComponentProps<typeof NextLink>): ReactNode {
  return (
    <NextLink prefetch={false} {...props}>
      {children}
      <Pending />
    </NextLink>
  );
}

function Pending(): ReactNode {
  return useLinkStatus().pending && <LoadingBar />;
}
