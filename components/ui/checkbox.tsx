import type { ComponentProps, ReactNode } from "react";

/** Several of them with one name send a list. */
export function Checkbox({ children, ...props }: ComponentProps<"input">): ReactNode {
  return (
    <label className="flex min-h-10 items-center gap-1.5 wrap-anywhere md:min-h-8">
      <input type="checkbox" {...props} className="size-4 shrink-0 accent-accent" />
      {children}
    </label>
  );
}

export function Checkboxes(props: {
  legend: string;
  hint?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <fieldset className="col-span-full min-w-0 basis-full">
      <legend className="mb-1 font-medium">{props.legend}</legend>
      <div className="flex max-h-64 flex-wrap gap-x-4 overflow-y-auto px-1">{props.children}</div>
      {props.hint && <p className="mt-1 text-xs text-muted">{props.hint}</p>}
    </fieldset>
  );
}
