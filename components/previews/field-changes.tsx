import clsx from "clsx";
import type { ReactNode } from "react";
import { Revealed } from "@/components/ui";
import { plural } from "@/lib/base";
import type { FieldChange } from "@/lib/policy/previews";

interface FieldChangesProps {
  fields: FieldChange[];
  /** Of all that change, where `fields` has only the first. */
  count?: number;
}

/** The fields of one Kubernetes object, each as it is and as it would be. */
export function FieldChanges({ fields, count = fields.length }: FieldChangesProps): ReactNode {
  return (
    <div className="space-y-1.5 text-xs/5">
      <dl className="space-y-1.5 font-mono">
        {fields.map(({ path, before, after }, index) => (
          <div key={index}>
            <dt className="wrap-anywhere text-muted">
              <Revealed text={path} />
            </dt>
            {before !== undefined && <Value text={before} isNew={false} />}
            {after !== undefined && <Value text={after} isNew />}
            {before === after && <dd className="font-sans text-muted">A hidden value changes.</dd>}
          </div>
        ))}
      </dl>
      {count > fields.length && (
        <p className="text-muted">
          Not shown: {plural(count - fields.length, "more changed field")}.
        </p>
      )}
    </div>
  );
}

function Value({ text, isNew }: { text: string; isNew: boolean }): ReactNode {
  return (
    <dd className={clsx("relative flex gap-2 px-2", isNew ? "bg-good-tint" : "bg-bad-tint")}>
      <span aria-hidden className="w-2 shrink-0 select-none">
        {isNew ? "+" : "-"}
      </span>
      <span className="sr-only">{isNew ? "After: " : "Before: "}</span>
      <Revealed as="span" className="min-w-0 wrap-anywhere whitespace-pre-wrap" text={text} />
    </dd>
  );
}
