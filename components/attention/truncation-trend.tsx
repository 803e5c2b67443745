"use client";

import type { ReactNode } from "react";
import { Bar, BarChart, Tooltip, XAxis, YAxis } from "recharts";
import { AXIS, Card, TOOLTIP, X_AXIS } from "@/components/ui";
import type { CutCount } from "@/lib/insight/attention";

export function TruncationTrend({ days }: { days: CutCount[] }): ReactNode {
  const data = days.map(({ name, runs, affected }) => ({
    name,
    affected,
    others: runs - affected,
  }));
  const bar = { stackId: "day", maxBarSize: 32, isAnimationActive: false };
  return (
    <Card className="px-3 pt-3">
      <BarChart responsive width="100%" height={140} data={data} title="Tasks by day">
        <XAxis dataKey="name" {...X_AXIS} minTickGap={24} />
        <YAxis {...AXIS} allowDecimals={false} tickCount={3} width={28} />
        <Tooltip {...TOOLTIP} />
        <Bar {...bar} dataKey="affected" name="Went without something" fill="var(--caution)" />
        <Bar {...bar} dataKey="others" name="Others" fill="var(--line-strong)" />
      </BarChart>
    </Card>
  );
}
