import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

interface HeadedProps {
  title: ReactNode;
  lead?: ReactNode;
  actions?: ReactNode;
}

export function PageHeader({ title, lead, actions }: HeadedProps): ReactNode {
  return (
    <header className="flex flex-wrap items-start justify-between gap-3">
      <div className="min-w-0 grow basis-64 space-y-1.5">
        <h1 className="text-xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
        {lead && <div className="wrap-anywhere text-muted">{lead}</div>}
      </div>
      {actions}
    </header>
  );
}

export function Section(props: HeadedProps & { children: ReactNode }): ReactNode {
  const { title, lead, actions, children } = props;
  return (
    <section className="min-w-0 space-y-2.5">
      <div className="flex flex-wrap items-end justify-between gap-x-3 gap-y-2">
        <div className={clsx("min-w-0 grow", lead ? "basis-56" : "basis-0")}>
          <h2 className="font-semibold">{title}</h2>
          {lead && <p className="text-muted">{lead}</p>}
        </div>
        {actions}
      </div>
      {children}
    </section>
  );
}

export function Card({ className, ...props }: ComponentProps<"div">): ReactNode {
  return <div {...props} className={clsx("min-w-0 rounded-lg border bg-surface", className)} />;
}

/** A card of `<li>` rows, with a line between them. */
export function CardList(props: {
  label?: string;
  isOrdered?: boolean;
  children: ReactNode;
}): ReactNode {
  const List = props.isOrdered ? "ol" : "ul";
  return (
    <Card>
      <List aria-label={props.label} className="divide-y">
        {props.children}
      </List>
    </Card>
  );
}
