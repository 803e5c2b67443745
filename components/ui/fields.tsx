import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

// 16px on a phone, below which Safari zooms in on focus.
const CONTROL =
  "rounded-md border border-line-strong bg-surface px-2.5 text-base font-normal placeholder:text-muted disabled:opacity-60 md:text-sm";

export function Input({ className, ...props }: ComponentProps<"input">): ReactNode {
  return <input {...props} className={clsx(CONTROL, "h-10 w-full min-w-0 md:h-8", className)} />;
}

export function Select({ className, ...props }: ComponentProps<"select">): ReactNode {
  return <select {...props} className={clsx(CONTROL, "h-10 min-w-0 md:h-8", className)} />;
}

export function Textarea({ className, ...props }: ComponentProps<"textarea">): ReactNode {
  return <textarea rows={2} {...props} className={clsx(CONTROL, "w-full py-2", className)} />;
}

/** For text that a phone must not correct. */
export const VERBATIM = {
  autoCapitalize: "none",
  autoCorrect: "off",
  autoComplete: "off",
  spellCheck: false,
} as const;

interface FieldProps {
  label: ReactNode;
  hint?: string;
  className?: string;
  children: ReactNode;
}

export function Field({ label, hint, className, children }: FieldProps): ReactNode {
  return (
    <div className={clsx("min-w-0", className)}>
      <label className="grid gap-1 font-medium">
        <span>{label}</span>
        {children}
      </label>
      {hint && <p className="mt-1 text-xs text-muted">{hint}</p>}
    </div>
  );
}
