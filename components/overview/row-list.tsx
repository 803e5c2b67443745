import type { ReactNode } from "react";
import { CardList, Link, Revealed } from "@/components/ui";

interface Row {
  href: string;
  title: string;
  command: string;
  badge: ReactNode;
  note: ReactNode;
}

/** Commands in brief, each a link to where it is decided or explained. */
export function RowList({ label, rows }: { label: string; rows: Row[] }): ReactNode {
  return (
    <CardList label={label}>
      {rows.map(({ href, title, command, badge, note }, index) => (
        <li key={index}>
          <Link href={href} className="flex items-start gap-3 px-3 py-2.5 hover:bg-sunken/60">
            <div className="min-w-0 grow">
              <Revealed as="p" className="line-clamp-2 font-medium wrap-anywhere" text={title} />
              <Revealed as="p" className="truncate font-mono text-[13px]/5" text={command} />
              <p className="text-xs/5 wrap-anywhere text-muted">{note}</p>
            </div>
            {badge}
          </Link>
        </li>
      ))}
    </CardList>
  );
}
