import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

interface DisclosureProps {
  label: string;
  /** Whether it starts open. */
  open?: boolean;
  children: ReactNode;
}

export function Disclosure({ label, open, children }: DisclosureProps): ReactNode {
  return (
    <details className="group" open={open}>
      <summary className="flex w-fit list-none items-center gap-1 py-1 text-muted hover:text-ink">
        <ChevronRight className="group-open:rotate-90" /> {label}
      </summary>
      <div className="pt-1 pb-2">{children}</div>
    </details>
  );
}
