import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

export function Disclosure({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <details className="group">
      <summary className="flex w-fit list-none items-center gap-1 py-1 text-muted hover:text-ink">
        <ChevronRight className="group-open:rotate-90" /> {label}
      </summary>
      <div className="pt-1 pb-2">{children}</div>
    </details>
  );
}
