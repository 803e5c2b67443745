"use client";

import type { ReactNode } from "react";
import {
  Area,
  ComposedChart,
  Line,
  ReferenceArea,
  ReferenceLine,
  Tooltip,
  XAxis,
  YAxis,
} from "recharts";
import { AXIS, Card, TOOLTIP, X_AXIS } from "@/components/ui";
import { formatNumber } from "@/lib/base";
import type { PositionMap } from "@/lib/insight/attention";
import { asScore } from "./figures";

const LABEL = { fill: "var(--muted)", fontSize: 11 };

type DecayCurveProps = { row: PositionMap["rows"][number]; threshold: number };

export function DecayCurve({ row, threshold }: DecayCurveProps): ReactNode {
  const data = row.cells.flatMap(({ offset, score }) =>
    score ? { offset, noticed: score.value, interval: [score.low, score.high] } : [],
  );
  return (
    <Card className="px-3 pt-3">
      <ComposedChart
        responsive
        width="100%"
        height={220}
        data={data}
        title="Recall by the rule's place in the file"
      >
        <XAxis
          dataKey="offset"
          type="number"
          domain={[0, row.tokens]}
          {...X_AXIS}
          tickFormatter={formatNumber}
        />
        <YAxis {...AXIS} domain={[0, 1]} ticks={[0, 0.5, 1]} width={28} />
        {row.cutAt > 0 && (
          <ReferenceArea
            x1={0}
            x2={row.cutAt}
            fill="var(--line)"
            label={{ ...LABEL, value: "Cut by default", position: "center" }}
          />
        )}
        <ReferenceLine
          y={threshold}
          stroke="var(--line-strong)"
          strokeDasharray="4 4"
          label={{ ...LABEL, value: "Threshold", position: "insideTopRight" }}
        />
        <Tooltip
          {...TOOLTIP}
          labelFormatter={(offset) => `After ${formatNumber(Number(offset))} tokens`}
          formatter={(value) =>
            [value]
              .flat()
              .map((it) => asScore(Number(it)))
              .join("–")
          }
        />
        <Area
          dataKey="interval"
          stroke="none"
          fill="var(--accent)"
          fillOpacity={0.15}
          isAnimationActive={false}
        />
        <Line dataKey="noticed" stroke="var(--accent)" strokeWidth={2} isAnimationActive={false} />
      </ComposedChart>
    </Card>
  );
}
