import type { ReactNode } from "react";
import { TextLink } from "@/components/ui";
import type { Source } from "@/lib/engine/rules";
import { ruleHref, versionHref } from "./links";

interface CitationProps {
  /** Undefined for rules that Belay has no page of. */
  hostId: number | undefined;
  /** With `versionId`, a line of a version that is not yet accepted. */
  at: Partial<Source> & { versionId?: number };
}

export function Citation({ hostId, at }: CitationProps): ReactNode {
  const label = `${at.file?.split("/").at(-1) ?? ""}, line ${at.line}`;
  if (hostId === undefined) return label;
  return (
    <TextLink href={at.versionId ? versionHref(at.versionId) : ruleHref(hostId, at)}>
      {label}
    </TextLink>
  );
}
