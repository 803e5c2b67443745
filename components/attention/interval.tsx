import type { ReactNode } from "react";
import type { Estimate } from "@/lib/insight/attention";

type IntervalProps = { of?: Estimate; format(value: number): string };

/** A figure with its interval below it, which keeps a table narrow. */
export function Interval({ of, format }: IntervalProps): ReactNode {
  if (!of) return "–";
  return (
    <>
      {format(of.value)}
      {of.low !== of.high && (
        <span className="block text-xs text-muted">
          {format(of.low)} to {format(of.high)}
        </span>
      )}
    </>
  );
}
