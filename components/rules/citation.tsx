import Link from "next/link";
import type { ReactNode } from "react";
import type { Source } from "@/lib/rules/types";
import { ruleHref, versionHref } from "./links";

interface CitationProps {
  hostId: number;
  /** With `versionId`, a line of a version that is not yet accepted. */
  at: Partial<Source> & { versionId?: number };
}

export function Citation({ hostId, at }: CitationProps): ReactNode {
  return (
    <Link
      className="link"
      prefetch={false}
      href={at.versionId ? versionHref(at.versionId) : ruleHref(hostId, at)}
    >
      {at.file?.split("/").at(-1)}, line {at.line}
    </Link>
  );
}
