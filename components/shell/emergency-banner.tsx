"use client";

import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { ButtonLink, Notice } from "@/components/ui";
import { plural } from "@/lib/base";

const OVERVIEW = "/overview";

export function EmergencyBanner({ count }: { count: number }): ReactNode {
  if (usePathname() === OVERVIEW || count === 0) return null;
  return (
    <Notice
      tone="bad"
      title={`${plural(count, "emergency is", "emergencies are")} not acknowledged`}
      actions={<ButtonLink href={OVERVIEW}>Go to the overview</ButtonLink>}
    />
  );
}
