import clsx from "clsx";
import type { CSSProperties, ReactNode } from "react";
import { Card, Elapsed, Link, TEXT } from "@/components/ui";
import { formatDuration } from "@/lib/base";
import type { Span } from "@/lib/insight/views";
import { type Extent, layOut } from "./geometry";

const COLUMNS =
  "grid grid-cols-[6.5rem_minmax(0,1fr)_3.5rem] items-center gap-x-3 px-3 lg:grid-cols-[6.5rem_minmax(0,1fr)_7.5rem_minmax(0,1fr)_3.5rem]";

export function Waterfall({ spans, nowMs }: { spans: Span[]; nowMs: number }): ReactNode {
  const { bars, folds } = layOut(spans, nowMs);
  return (
    <Card className="overflow-hidden text-xs tabular-nums">
      <div
        aria-hidden
        className={clsx(COLUMNS, "border-b bg-sunken py-1.5 text-muted max-lg:hidden")}
      >
        <span>Step</span>
        <span>Result</span>
        <span className="text-right">Tokens</span>
        <span>{folds.length > 0 ? "Timeline, with waits folded" : "Timeline"}</span>
        <span className="text-right">Time</span>
      </div>
      <ol aria-label="Trace" className="max-lg:divide-y">
        {spans.map((span, index) => (
          <li key={span.seq}>
            <Link
              href={`?span=${span.seq}`}
              scroll={false}
              className={clsx(COLUMNS, "-outline-offset-2 hover:bg-sunken/60 max-lg:pt-2")}
            >
              <span className="font-medium">{span.name}</span>
              <span className={clsx("truncate", TEXT[span.tone])}>{span.detail}</span>
              <span className="text-right text-muted max-lg:hidden">{span.tokens}</span>
              <span className="relative h-5 max-lg:order-last max-lg:col-span-full lg:h-7">
                {folds.map((fold) => (
                  <span
                    key={fold.left}
                    title={`${formatDuration(fold.ms)} of waiting`}
                    className="absolute inset-y-0 hatched"
                    style={place(fold)}
                  />
                ))}
                <span
                  className={clsx(
                    "absolute top-1/2 h-2 min-w-0.5 -translate-y-1/2 rounded-xs",
                    span.idle ? "border border-current" : "bg-current",
                    span.endMs === null && "motion-safe:animate-pulse",
                    span.tokens && span.tone === "neutral" ? TEXT.active : TEXT[span.tone],
                  )}
                  style={place(bars[index])}
                />
              </span>
              <span className="text-right text-muted">
                <SpanTime span={span} />
              </span>
            </Link>
          </li>
        ))}
      </ol>
    </Card>
  );
}

function SpanTime({ span: { startMs, endMs } }: { span: Span }): ReactNode {
  if (endMs === null) return <Elapsed sinceMs={startMs} />;
  return endMs > startMs && formatDuration(endMs - startMs);
}

function place(extent: Extent | undefined): CSSProperties | undefined {
  return extent && { left: `${extent.left}%`, width: `${extent.width}%` };
}
