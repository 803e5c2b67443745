import clsx from "clsx";
import type { ReactNode } from "react";
import { Link } from "./link";

interface TabLinksProps {
  label: string;
  tabs: { href: string; label: string }[];
  current: string;
}

export function TabLinks({ label, tabs, current }: TabLinksProps): ReactNode {
  return (
    <nav aria-label={label} className="flex flex-wrap gap-x-5 border-b">
      {tabs.map(({ href, label }) => (
        <Link
          key={href}
          href={href}
          aria-current={href === current ? "page" : undefined}
          className={clsx(
            "-mb-px border-b-2 py-2 font-medium",
            href === current ? "border-accent" : "border-transparent text-muted hover:text-ink",
          )}
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}

/** A choice within a tab. */
export function PillLinks({ label, tabs, current }: TabLinksProps): ReactNode {
  return (
    <nav aria-label={label} className="flex flex-wrap gap-1.5">
      {tabs.map(({ href, label }) => (
        <Link
          key={href}
          href={href}
          aria-current={href === current ? "true" : undefined}
          className={clsx(
            "rounded-full border px-3 py-1 wrap-anywhere",
            href === current
              ? "border-accent/25 bg-accent-tint font-medium text-accent"
              : "text-muted hover:text-ink",
          )}
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}
