import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

// 16px on a phone, below which Safari zooms in on focus.
const CONTROL =
  "rounded-md border border-line-strong bg-surface px-2.5 text-base font-normal placeholder:text-muted disabled:opacity-60 md:text-sm";

export function Input({ className, ...props }: ComponentProps<"input">): ReactNode {
  return <input {...props} className={clsx(CONTROL, "h-10 w-full min-w-0 md:h-8", className)} />;
}

type SelectProps = ComponentProps<"select"> & { options?: Choices };

export function Select({ className, options, children, ...props }: SelectProps): ReactNode {
  return (
    <select {...props} className={clsx(CONTROL, "h-10 min-w-0 md:h-8", className)}>
      {children}
      {options && <Options of={options} />}
    </select>
  );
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

export function CodeInput(props: ComponentProps<"input">): ReactNode {
  return <Input {...props} {...VERBATIM} className="font-mono" />;
}

export function CodeTextarea(props: ComponentProps<"textarea">): ReactNode {
  return <Textarea {...props} {...VERBATIM} className="font-mono" />;
}

export type Named<Id = number> = { id: Id; name: string };

/** Plain names, rows with an id and a name, or a table from each value to its label. */
type Choices =
  readonly (string | Named<number | string>)[] | Record<string, string | { label: string }>;

export function Options({ of }: { of: Choices }): ReactNode {
  const rows: Named<number | string>[] = Array.isArray(of)
    ? of.map((it) => (typeof it === "string" ? { id: it, name: it } : it))
    : Object.entries(of).map(([id, it]) => ({ id, name: typeof it === "string" ? it : it.label }));
  return rows.map(({ id, name }) => (
    <option key={id} value={id}>
      {name}
    </option>
  ));
}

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

export function ReasonField(): ReactNode {
  return (
    <Field label="Reason">
      <Input name="reason" required autoComplete="off" />
    </Field>
  );
}
