"use client";

import type { ReactNode } from "react";
import { Bar, BarChart, Tooltip, XAxis, YAxis } from "recharts";
import { AXIS, Card, TOOLTIP, X_AXIS } from "@/components/ui";
import { type Day, formatDollars, type Tier, TIER_NAMES, TIERS } from "@/lib/team/spend";

const TITLES = { billed: "Billed", estimated: "Estimated" };

const COLORS: Record<Tier, string> = {
  1: "var(--line-strong)",
  2: "var(--muted)",
  3: "var(--accent)",
};

/** Two charts, since estimates are too small to see on the scale of a bill. */
export function DailyCharts({ days }: { days: Day[] }): ReactNode {
  return (
    <div className="grid gap-4 lg:grid-cols-2">
      <DailyChart days={days} part="billed" />
      <DailyChart days={days} part="estimated" />
    </div>
  );
}

function DailyChart({ days, part }: { days: Day[]; part: keyof typeof TITLES }): ReactNode {
  const shown = TIERS.filter((tier) => days.some(({ tiers }) => tiers[tier][part] > 0));
  const data = days.map(({ day, tiers }) => ({
    day,
    ...Object.fromEntries(shown.map((tier) => [TIER_NAMES[tier], tiers[tier][part]])),
  }));
  return (
    <Card className="flex flex-col px-3 pt-2.5">
      <div className="mb-1 flex flex-wrap gap-x-3 text-xs text-muted">
        <span className="mr-auto font-medium text-ink">{TITLES[part]}</span>
        {shown.map((tier) => (
          <span key={tier} className="flex items-center gap-1">
            <span className="size-2 rounded-xs" style={{ background: COLORS[tier] }} />
            {TIER_NAMES[tier]}
          </span>
        ))}
      </div>
      {shown.length === 0 ? (
        <p className="m-auto pt-3 pb-6 text-muted">Nothing was {part} in this month.</p>
      ) : (
        <BarChart responsive width="100%" height={150} data={data} title={`${TITLES[part]} by day`}>
          <XAxis
            dataKey="day"
            {...X_AXIS}
            minTickGap={16}
            tickFormatter={(day: string) => String(Number(day.slice(-2)))}
          />
          <YAxis {...AXIS} tickCount={3} width="auto" tickFormatter={formatDollars} />
          <Tooltip {...TOOLTIP} formatter={(nanos) => formatDollars(Number(nanos))} />
          {shown.map((tier) => (
            <Bar
              key={tier}
              dataKey={TIER_NAMES[tier]}
              stackId="day"
              fill={COLORS[tier]}
              isAnimationActive={false}
            />
          ))}
        </BarChart>
      )}
    </Card>
  );
}
