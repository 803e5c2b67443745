import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "./layout";

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  /** Where there is nothing else on the page, the title is its heading. */
  isWholePage?: boolean;
  /** What to do next. */
  children: ReactNode;
}

export function EmptyState(props: EmptyStateProps): ReactNode {
  const { icon: Icon, title, isWholePage, children } = props;
  const Title = isWholePage ? "h1" : "p";
  return (
    <div className="mx-auto max-w-md px-4 py-12 text-center">
      <Icon className="mx-auto mb-3 size-6 text-muted" />
      <Title className="mb-1 font-medium">{title}</Title>
      <div className="text-muted">{children}</div>
    </div>
  );
}

export function EmptyCard(props: EmptyStateProps): ReactNode {
  return (
    <Card>
      <EmptyState {...props} />
    </Card>
  );
}
