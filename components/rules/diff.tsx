import clsx from "clsx";
import type { ReactNode } from "react";
import { Revealed } from "@/components/ui";
import { formatNumber } from "@/lib/base";
import type { Hunk } from "@/lib/policy/rulebook";

const LINES_SHOWN = 2000;
const TINTS: Record<string, string> = { "+": "bg-good-tint", "-": "bg-bad-tint" };

export function Diff({ hunks }: { hunks: Hunk[] }): ReactNode {
  const rows = hunks.flatMap(({ newStart, lines }) => [
    { sign: "", text: newStart > 0 ? `From line ${newStart}` : "In the file" },
    // A backslash starts the note that a file has no last line end.
    ...lines
      .filter((it) => it[0] !== "\\")
      .map((it) => ({ sign: it.charAt(0), text: it.slice(1) })),
  ]);
  return (
    <div
      role="group"
      aria-label="Changes"
      className="overflow-hidden rounded-md border bg-surface font-mono text-xs/5"
    >
      {rows.slice(0, LINES_SHOWN).map(({ sign, text }, index) => (
        <div
          key={index}
          className={clsx(
            "flex min-h-5 gap-2 px-2",
            sign ? TINTS[sign] : "bg-sunken font-sans text-muted",
          )}
        >
          <span className="w-2 shrink-0 select-none">{sign}</span>
          <Revealed as="span" className="min-w-0 wrap-anywhere whitespace-pre-wrap" text={text} />
        </div>
      ))}
      {rows.length > LINES_SHOWN && (
        <p className="border-t px-2 font-sans text-muted">
          Another {formatNumber(rows.length - LINES_SHOWN)} lines are not shown.
        </p>
      )}
    </div>
  );
}
