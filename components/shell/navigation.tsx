"use client";

import clsx from "clsx";
import {
  BookText,
  Bot,
  Ellipsis,
  FileClock,
  Flame,
  LayoutDashboard,
  ListTree,
  ScanSearch,
  Settings,
  ShieldCheck,
  Siren,
  SquareTerminal,
  Wallet,
} from "lucide-react";
import { usePathname } from "next/navigation";
import { DropdownMenu } from "radix-ui";
import type { ReactNode } from "react";
import { Link } from "@/components/ui";

const PAGES = [
  { href: "/overview", label: "Overview", icon: LayoutDashboard },
  { href: "/new", label: "New run", icon: SquareTerminal },
  { href: "/approvals", label: "Approvals", icon: ShieldCheck },
  { href: "/incidents", label: "Incidents", icon: Siren },
  { href: "/runs", label: "Runs", icon: ListTree },
  { href: "/changes", label: "Changes", icon: FileClock },
  { href: "/agents", label: "Agents", icon: Bot },
  { href: "/check", label: "Check", icon: ScanSearch },
  { href: "/rules", label: "Rules", icon: BookText },
  { href: "/attention", label: "Attention", icon: Flame },
  { href: "/spend", label: "Spend", icon: Wallet },
  { href: "/settings", label: "Settings", icon: Settings },
];

/** A phone's bar holds the first few pages, and its menu the rest. */
const IN_BAR = 4;

/** A column beside the page, and on a phone a bar under the thumb. */
export function Navigation({ waiting }: { waiting: number }): ReactNode {
  const top = `/${usePathname().split("/")[1]}`;
  const section = top === "/audit" ? "/settings" : top;
  return (
    <nav
      aria-label="Main"
      className="fixed inset-x-0 bottom-0 z-30 flex border-t bg-surface md:static md:grow md:flex-col md:gap-0.5 md:border-0"
    >
      {PAGES.map(({ href, label, icon: Icon }, index) => (
        <Link
          key={href}
          href={href}
          aria-current={href === section ? "page" : undefined}
          className={clsx(itemStyle(href === section), index >= IN_BAR && "max-md:hidden")}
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
      <MoreMenu section={section} />
    </nav>
  );
}

function MoreMenu({ section }: { section: string }): ReactNode {
  const pages = PAGES.slice(IN_BAR);
  const holdsCurrent = pages.some(({ href }) => href === section);
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger className={clsx(itemStyle(holdsCurrent), "md:hidden")}>
        <Ellipsis />
        More
      </DropdownMenu.Trigger>
      <DropdownMenu.Content
        side="top"
        sideOffset={8}
        collisionPadding={8}
        className="min-w-44 rounded-lg border bg-surface p-1 shadow-xl md:hidden"
      >
        {pages.map(({ href, label, icon: Icon }) => (
          <DropdownMenu.Item key={href} asChild>
            <Link
              href={href}
              aria-current={href === section ? "page" : undefined}
              className={clsx(
                "flex h-11 items-center gap-2.5 rounded-md px-3 font-medium",
                href === section ? "bg-accent-tint text-accent" : "data-highlighted:bg-sunken",
              )}
            >
              <Icon />
              {label}
            </Link>
          </DropdownMenu.Item>
        ))}
      </DropdownMenu.Content>
    </DropdownMenu.Root>
  );
}

function itemStyle(isCurrent: boolean): string {
  return clsx(
    "relative flex items-center font-medium max-md:flex-1 max-md:flex-col max-md:gap-1 max-md:py-2.5 max-md:text-xs",
    "md:h-8 md:gap-2 md:rounded-md md:px-2",
    isCurrent ? "text-accent md:bg-accent-tint" : "text-muted hover:text-ink",
  );
}
