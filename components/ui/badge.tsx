import clsx from "clsx";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { TEXT, TINT, type Tone } from "./tone";

export interface BadgeProps {
  tone?: Tone;
  icon?: LucideIcon;
  label: string;
}

export function Badge({ tone = "neutral", icon: Icon, label }: BadgeProps): ReactNode {
  return (
    <span
      className={clsx(
        "inline-flex h-5.5 w-fit shrink-0 items-center gap-1 rounded border px-1.5 text-xs font-medium whitespace-nowrap",
        TEXT[tone],
        TINT[tone],
      )}
    >
      {Icon && (
        <Icon className={clsx("size-3.5", Icon === LoaderCircle && "motion-safe:animate-spin")} />
      )}
      {label}
    </span>
  );
}
