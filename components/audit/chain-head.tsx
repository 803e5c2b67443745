import type { ReactNode } from "react";
import { Card } from "@/components/ui";

export function ChainHead({ head }: { head: string }): ReactNode {
  return (
    <Card role="group" aria-label="Head of the chain" className="space-y-1 px-3 py-2.5">
      <p className="font-medium">Head of the chain</p>
      <p className="font-mono text-[13px]/5 break-all select-all">{head}</p>
      <p className="text-xs/5 text-muted">
        This page checks nothing. Keep the head on another machine, and{" "}
        <code className="whitespace-nowrap">belay audit verify --head</code> will show whether any
        event up to it has changed since.
      </p>
    </Card>
  );
}
