import type { ReactNode } from "react";

interface AffectedTableProps {
  label: string;
  headings: ReactNode;
  /** Says what the rows leave out. */
  rest: ReactNode;
  children: ReactNode;
}

/** What a command would touch. It scrolls, so that a long list leaves the buttons in reach. */
export function AffectedTable({ label, headings, rest, children }: AffectedTableProps): ReactNode {
  return (
    <div
      role="group"
      aria-label={label}
      tabIndex={0}
      className="max-h-48 overflow-y-auto rounded-md border"
    >
      <table className="w-full text-left text-xs tabular-nums [&_:is(td,th)]:px-2 [&_:is(td,th)]:py-1">
        <thead className="sticky top-0 bg-sunken text-muted [&_th]:font-medium">{headings}</thead>
        <tbody className="divide-y">{children}</tbody>
      </table>
      {rest && <p className="border-t px-2 py-1 text-xs text-muted">{rest}</p>}
    </div>
  );
}
