"use client";

import type { ReactNode } from "react";
import { Line, LineChart, ReferenceArea, ReferenceLine, Tooltip, XAxis, YAxis } from "recharts";
import { useLiveValue } from "@/components/shell/use-live-value";
import { AXIS, Card, TOOLTIP, X_AXIS } from "@/components/ui";
import { formatUtc } from "@/lib/base";
import { type Chart, formatValue, type Series } from "@/lib/operations/incidents";

/** Told apart by their dashes, since colour means a status. */
const STROKES = [
  { stroke: "var(--accent)" },
  { stroke: "var(--ink)", strokeDasharray: "6 3" },
  { stroke: "var(--muted)", strokeDasharray: "2 3" },
  { stroke: "var(--accent)", strokeDasharray: "8 3 2 3" },
  { stroke: "var(--muted)" },
];
const LABEL = { fill: "var(--caution)", fontSize: 11, position: "top" } as const;

export interface Mark {
  seq: number;
  atMs: number;
  command: string;
}

interface MetricChartProps {
  incidentId: number;
  saved: Chart | null;
  openedMs: number;
  resolvedMs: number | undefined;
  marks: Mark[];
}

export function MetricChart({ incidentId, saved, ...times }: MetricChartProps): ReactNode {
  const chart = useLiveValue(`/api/internal/incidents/${incidentId}/chart`, saved);
  if (!chart) return <Card className="p-4 text-muted">The metrics are being read.</Card>;
  const { series, problem, source, unit } = chart;
  return (
    <Card role="figure" aria-label="Metrics" className="space-y-2 p-3 text-xs/5 wrap-anywhere">
      <div className="flex flex-wrap gap-x-4 text-muted tabular-nums">
        <span className={unit ? "mr-auto text-ink" : "mr-auto font-mono text-ink"}>{source}</span>
        {series.map(({ name, points }, index) => (
          <span key={index} className="flex min-w-0 items-center gap-1.5">
            <svg aria-hidden width={18} height={4} className="shrink-0">
              <line x2={18} y1={2} y2={2} strokeWidth={2} {...STROKES[index]} />
            </svg>
            {name}: {formatValue(points.at(-1)?.[1] ?? NaN, unit)}
          </span>
        ))}
      </div>
      {problem && <p className="text-sm text-caution">{problem}</p>}
      {series.length > 0 && <Plot chart={chart} {...times} />}
      {series.length > 0 && (
        <ol aria-label="Commands on the chart">
          {times.marks.map(({ seq, atMs, command }, index) => (
            <li key={seq} className="flex gap-2 tabular-nums">
              <span className="font-medium text-caution">{index + 1}</span>
              <a className="link shrink-0" href={`#event-${seq}`}>
                {clockOf(atMs)}
              </a>
              <code className="truncate">{command}</code>
            </li>
          ))}
        </ol>
      )}
    </Card>
  );
}

function Plot(props: Omit<MetricChartProps, "incidentId" | "saved"> & { chart: Chart }): ReactNode {
  const { chart, openedMs, resolvedMs, marks } = props;
  const { series, unit, toMs } = chart;
  const rows = toRows(series);
  const from = Math.min(openedMs, rows[0]?.at ?? openedMs);
  const to = Math.max(toMs, ...marks.map(({ atMs }) => atMs));
  return (
    <LineChart
      responsive
      width="100%"
      height={200}
      data={rows}
      margin={{ top: 16, right: 12 }}
      title="Metrics over time, in UTC"
    >
      <XAxis
        dataKey="at"
        type="number"
        domain={[from, to]}
        {...X_AXIS}
        tickFormatter={clockOf}
        minTickGap={24}
      />
      <YAxis
        {...AXIS}
        width={44}
        domain={unit ? [0, 100] : ["auto", "auto"]}
        tickFormatter={(value: number) => formatValue(value, unit)}
      />
      <ReferenceArea
        x1={openedMs}
        x2={Math.min(resolvedMs ?? to, to)}
        fill="var(--bad)"
        fillOpacity={0.07}
      />
      {marks.map(({ seq, atMs }, index) => (
        <ReferenceLine
          key={seq}
          x={atMs}
          stroke="var(--caution)"
          label={{ ...LABEL, value: index + 1 }}
        />
      ))}
      <Tooltip
        {...TOOLTIP}
        cursor={{ stroke: "var(--line-strong)" }}
        labelFormatter={(at) => clockOf(Number(at))}
        formatter={(value) => formatValue(Number(value), unit)}
      />
      {series.map(({ name, points }, index) => (
        <Line
          key={index}
          name={name}
          dataKey={String(index)}
          {...STROKES[index]}
          strokeWidth={2}
          dot={points.length < 3}
          // A row of another series is no gap in this one.
          connectNulls={points.every(([, value]) => value !== null)}
          isAnimationActive={false}
        />
      ))}
    </LineChart>
  );
}

type Row = { at: number; [series: number]: number | null };

function toRows(series: Series[]): Row[] {
  const rows = new Map<number, Row>();
  for (const [index, { points }] of series.entries())
    for (const [at, value] of points) rows.set(at, { ...rows.get(at), at, [index]: value });
  return [...rows.values()].sort((a, b) => a.at - b.at);
}

function clockOf(ms: number): string {
  return formatUtc(new Date(ms)).slice(11);
}
