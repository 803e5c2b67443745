import type { ReactNode } from "react";
import { TextLink } from "@/components/ui";
import { getContext } from "@/lib/platform/context";
import type { ModelStatus } from "@/lib/platform/models";

/** One that is on its way, or down for now, still counts. */
export function hasNoModel({ state }: ModelStatus): boolean {
  return state === "off" || state === "needs_consent";
}

/** Its children, or one line in their place while Belay has no model. */
export function NeedsModel({ what, children }: { what: string; children: ReactNode }): ReactNode {
  if (!hasNoModel(getContext().models.status())) return children;
  return (
    <p className="text-muted">
      {what} needs a model, and Belay has none.{" "}
      <TextLink href="/settings/models">Model settings</TextLink>
    </p>
  );
}
