"use client";

import NextLink, { useLinkStatus } from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { buttonStyle } from "./button";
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

type StyledProps = Omit<ComponentProps<typeof Link>, "className">;

export function TextLink(props: StyledProps): ReactNode {
  return <Link {...props} className="link" />;
}

export function ButtonLink(props: StyledProps): ReactNode {
  return <Link {...props} className={buttonStyle()} />;
}

function Pending(): ReactNode {
  return useLinkStatus().pending && <LoadingBar />;
}
