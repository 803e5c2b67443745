import clsx from "clsx";
import { Scissors } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/components/ui";
import { formatNumber } from "@/lib/base";
import { type Cell, type PositionMap, zoneOf } from "@/lib/insight/attention";
import { asPercent, asScore, wash, withInterval } from "./figures";

const COLORS = { good: "good", fading: "caution", blind: "bad" };

type PositionGridProps = { map: PositionMap; threshold: number };

export function PositionGrid({ map, threshold }: PositionGridProps): ReactNode {
  return (
    <Card className="p-2">
      <table
        aria-label="Depth by length"
        className="w-full table-fixed border-separate border-spacing-0.5 text-center text-xs tabular-nums"
      >
        <thead className="text-muted">
          <tr className="*:font-normal">
            <th scope="col">Tokens</th>
            {map.rows[0]?.cells.map(({ depth }) => (
              <th key={depth} scope="col">
                {depth === 0 ? "Start" : depth === 1 ? "End" : asPercent(depth)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {map.rows.map(({ tokens, cutAt, cells }, at) => (
            <tr key={at}>
              <th scope="row" className="font-normal text-muted">
                {formatNumber(tokens)}
              </th>
              {cells.map((cell) => (
                <GridCell
                  key={cell.depth}
                  cell={cell}
                  threshold={threshold}
                  isCut={cell.offset < cutAt}
                />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}

type GridCellProps = { cell: Cell; threshold: number; isCut: boolean };

function GridCell({ cell, threshold, isCut }: GridCellProps): ReactNode {
  const { score, isNoise } = cell;
  const zone = zoneOf(cell, threshold);
  const strength = zone === "blind" ? 1 : (score?.value ?? 0);
  return (
    <td
      title={withInterval(score)}
      className={clsx(
        "relative h-16 rounded-sm",
        !zone && "border border-dashed border-line-strong text-muted",
      )}
      style={zone && { background: wash(COLORS[zone], strength) }}
    >
      <span className="block text-sm font-medium">
        {score ? (isNoise ? "≈" : asScore(score.value)) : "–"}
      </span>
      {zone}
      {isCut && (
        <Scissors
          role="img"
          aria-label="Ollama's default window would cut this"
          className="absolute top-0.5 right-0.5 size-3!"
        />
      )}
    </td>
  );
}
