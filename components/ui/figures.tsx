import type { ReactNode } from "react";
import { Card } from "./layout";

type Row = [name: ReactNode, ...figures: ReactNode[]];

interface FiguresProps {
  label: string;
  headings: Row;
  rows: Row[];
  total?: Row;
}

const NAME = "w-full min-w-28 py-1.5 pl-3 text-left wrap-anywhere";
const FIGURE = "py-1.5 pl-3 text-right whitespace-nowrap last:pr-3";

/** A table with a name and a few figures in each row. One with many scrolls on a phone. */
export function Figures({ label, headings, rows, total }: FiguresProps): ReactNode {
  return (
    <Card
      role="region"
      aria-label={`${label}, as a table`}
      tabIndex={0}
      className="overflow-x-auto"
    >
      <table aria-label={label} className="w-full tabular-nums">
        <thead className="text-xs/5 text-muted">
          <tr className="*:font-normal">
            {headings.map((heading, index) => (
              <th key={index} scope="col" className={index === 0 ? NAME : FIGURE}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{rows.map(drawRow)}</tbody>
        {total && <tfoot className="font-medium">{drawRow(total, 0)}</tfoot>}
      </table>
    </Card>
  );
}

function drawRow([name, ...figures]: Row, key: number): ReactNode {
  return (
    <tr key={key} className="border-t align-baseline">
      <th scope="row" className={`${NAME} [font-weight:inherit]`}>
        {name}
      </th>
      {figures.map((figure, index) => (
        <td key={index} className={FIGURE}>
          {figure}
        </td>
      ))}
    </tr>
  );
}
