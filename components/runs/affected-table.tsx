import clsx from "clsx";
import type { ReactNode } from "react";

interface AffectedTableProps {
  label: string;
  headings: ReactNode;
  /** Says what the rows leave out. */
  rest: ReactNode;
  /** For rows of several lines. */
  isTall?: boolean;
  children: ReactNode;
}

/** What a command would touch. It scrolls, so that a long list leaves the buttons in reach. */
export function AffectedTable(props: AffectedTableProps): ReactNode {
  const { label, headings, rest, isTall, children } = props;
  return (
    <div
      role="group"
      aria-label={label}
      tabIndex={0}
      className={clsx("overflow-y-auto rounded-md border", isTall ? "max-h-80" : "max-h-48")}
    >
      <table className="w-full text-left text-xs tabular-nums [&_:is(td,th)]:px-2 [&_:is(td,th)]:py-1">
        <thead className="sticky top-0 bg-sunken text-muted [&_th]:font-medium">{headings}</thead>
        <tbody className="divide-y">{children}</tbody>
      </table>
      {rest && <p className="border-t px-2 py-1 text-xs text-muted">{rest}</p>}
    </div>
  );
}
