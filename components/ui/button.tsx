import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

const VARIANTS = {
  primary: "border-transparent bg-accent text-on-accent hover:opacity-90",
  danger: "border-transparent bg-bad text-on-accent hover:opacity-90",
  plain: "border-line-strong bg-surface hover:bg-sunken",
  quiet: "border-transparent text-muted hover:bg-sunken hover:text-ink",
};

export type ButtonProps = ComponentProps<"button"> & { variant?: keyof typeof VARIANTS };

export function buttonStyle(variant: keyof typeof VARIANTS = "plain"): string {
  return clsx(
    "inline-flex h-10 shrink-0 items-center justify-center gap-1.5 rounded-md border px-3",
    "font-medium whitespace-nowrap disabled:opacity-50 md:h-8",
    VARIANTS[variant],
  );
}

export function Button({ variant, className, ...props }: ButtonProps): ReactNode {
  return <button type="button" {...props} className={clsx(buttonStyle(variant), className)} />;
}
