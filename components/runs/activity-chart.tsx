"use client";

import type { ReactNode } from "react";
import { Bar, BarChart, Tooltip, XAxis, YAxis } from "recharts";
import { AXIS, Card, TOOLTIP, X_AXIS } from "@/components/ui";
import type { DayOfRuns } from "@/lib/insight/views";

const SERIES = [
  { key: "finished", color: "var(--good)" },
  { key: "stopped", color: "var(--caution)" },
  { key: "failed", color: "var(--bad)" },
  { key: "other", color: "var(--line-strong)" },
] as const;

export function ActivityChart({ days }: { days: DayOfRuns[] }): ReactNode {
  return (
    <Card className="px-3 pt-2.5">
      <div className="mb-1 flex flex-wrap gap-x-3 text-xs text-muted tabular-nums">
        <span className="mr-auto font-medium text-ink">Last {days.length} days</span>
        {SERIES.map(({ key, color }) => (
          <span key={key} className="flex items-center gap-1">
            <span className="size-2 rounded-xs" style={{ background: color }} />
            {days.reduce((sum, day) => sum + day[key], 0)} {key}
          </span>
        ))}
      </div>
      <BarChart
        responsive
        width="100%"
        height={104}
        data={days}
        title="Runs by day"
        maxBarSize={28}
      >
        <XAxis dataKey="day" {...X_AXIS} minTickGap={24} />
        <YAxis {...AXIS} allowDecimals={false} tickCount={3} width={28} />
        <Tooltip {...TOOLTIP} />
        {SERIES.map(({ key, color }) => (
          <Bar key={key} dataKey={key} stackId="day" fill={color} isAnimationActive={false} />
        ))}
      </BarChart>
    </Card>
  );
}
