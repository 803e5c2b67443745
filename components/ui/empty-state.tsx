import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  /** What to do next. */
  children: ReactNode;
}

export function EmptyState({ icon: Icon, title, children }: EmptyStateProps): ReactNode {
  return (
    <div className="mx-auto max-w-md px-4 py-12 text-center">
      <Icon className="mx-auto mb-3 size-6 text-muted" />
      <p className="mb-1 font-medium">{title}</p>
      <div className="text-muted">{children}</div>
    </div>
  );
}
