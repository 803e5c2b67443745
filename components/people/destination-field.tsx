"use client";

import { type ReactNode, useSyncExternalStore } from "react";
import { buttonStyle } from "@/components/ui";

const neverChanges = (): (() => void) => () => undefined;

/** Where to go after signing in. Only the browser knows a link's `#approval-7`. */
function useDestination(path: string): string {
  const fragment = useSyncExternalStore(
    neverChanges,
    () => location.hash,
    () => "",
  );
  return path + fragment;
}

export function DestinationField({ path }: { path: string }): ReactNode {
  return <input type="hidden" name="next" value={useDestination(path)} />;
}

export function SsoLink({ path, isAgain }: { path: string; isAgain: boolean }): ReactNode {
  const query = new URLSearchParams({ next: useDestination(path), ...(isAgain && { again: "" }) });
  return (
    <a href={`/api/auth/sso?${query}`} className={`${buttonStyle("primary")} w-full`}>
      Use single sign-on
    </a>
  );
}
