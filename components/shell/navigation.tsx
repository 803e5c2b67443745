"use client";

import clsx from "clsx";
import {
  BookText,
  ListTree,
  ScanSearch,
  Settings,
  ShieldCheck,
  SquareTerminal,
} from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";

const PAGES = [
  { href: "/", label: "New run", icon: SquareTerminal },
  { href: "/approvals", label: "Approvals", icon: ShieldCheck },
  { href: "/runs", label: "Runs", icon: ListTree },
  { href: "/check", label: "Check", icon: ScanSearch },
  { href: "/rules", label: "Rules", icon: BookText },
  { href: "/settings", label: "Settings", icon: Settings },
];

/** A column beside the page, and on a phone a bar under the thumb. */
export function Navigation({ waiting }: { waiting: number }): ReactNode {
  const top = `/${usePathname().split("/")[1]}`;
  const section = top === "/audit" ? "/settings" : top;
  return (
    <nav
      aria-label="Main"
      className="fixed inset-x-0 bottom-0 z-30 flex border-t bg-surface md:static md:grow md:flex-col md:gap-0.5 md:border-0"
    >
      {PAGES.map(({ href, label, icon: Icon }) => (
        <Link
          key={href}
          href={href}
          prefetch={false}
          aria-current={href === section ? "page" : undefined}
          className={clsx(
            "relative flex items-center font-medium max-md:flex-1 max-md:flex-col max-md:gap-1 max-md:py-2.5 max-md:text-xs",
            "md:h-8 md:gap-2 md:rounded-md md:px-2",
            href === section ? "text-accent md:bg-accent-tint" : "text-muted hover:text-ink",
          )}
        >
          <Icon />
          {label}
          {href === "/approvals" && waiting > 0 && (
            <span className="min-w-4.5 rounded-full bg-accent px-1 text-center text-xs leading-4.5 text-on-accent tabular-nums max-md:absolute max-md:top-1 max-md:left-[57%] md:ml-auto">
              {waiting}
              <span className="sr-only"> waiting</span>
            </span>
          )}
        </Link>
      ))}
    </nav>
  );
}
