"use client";

import { type ReactNode, useSyncExternalStore } from "react";

const neverChanges = (): (() => void) => () => undefined;

/** Where to go after signing in. Only the browser knows a link's `#approval-7`. */
export function DestinationField({ path }: { path: string }): ReactNode {
  const fragment = useSyncExternalStore(
    neverChanges,
    () => location.hash,
    () => "",
  );
  return <input type="hidden" name="next" value={path + fragment} />;
}
