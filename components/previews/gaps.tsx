import type { ReactNode } from "react";
import { Notice, Revealed } from "@/components/ui";

/** Why a preview is not the whole answer. A missing one must never pass for "nothing changes". */
export function Gaps({ title, gaps }: { title: string; gaps: string[] }): ReactNode {
  if (gaps.length === 0) return null;
  return (
    <Notice tone="caution" title={title}>
      {gaps.map((gap) => (
        <p key={gap}>
          <Revealed text={gap} />
        </p>
      ))}
    </Notice>
  );
}
