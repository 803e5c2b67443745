import type { ReactNode } from "react";
import { AffectedTable } from "@/components/runs/affected-table";
import { Disclosure, Notice, Revealed } from "@/components/ui";
import { formatBytes, formatList, formatNumber, plural } from "@/lib/base";
import type { SqlPreview } from "@/lib/policy/previews";
import { Gaps } from "./gaps";

type Statement = SqlPreview["statements"][number];
type Count = Statement["tables"][number]["count"];

interface Line {
  name: string;
  change: string;
  rows: string;
  /** A foreign key leads to it from the line above. */
  isReached?: boolean;
}

const OWN = {
  delete: "delete",
  update: "update",
  truncate: "empty",
  drop: "drop",
  alter: "alter",
  index: "add index",
};
const BY_KEY = {
  delete: "delete by cascade",
  update: "update by foreign key",
  block: "still refers to them",
  none: "",
};

export function SqlRows({
  preview,
  isWaiting,
}: {
  preview: SqlPreview;
  isWaiting: boolean;
}): ReactNode {
  const { statements, gaps, places, isRising } = preview;
  const label = places.length > 0 ? `Rows in ${formatList(places)}` : "Rows";
  const blockers = statements.flatMap(({ tables }) =>
    tables.filter(({ change }) => change === "block"),
  );
  const locks = statements.flatMap(({ name, lock }) =>
    lock ? `The lock on ${name}: ${lock}.` : [],
  );
  return (
    <>
      {isWaiting && (
        <Gaps
          gaps={gaps}
          title={
            statements.length > 0
              ? "It may change more than this"
              : "Belay could not count the rows that it changes"
          }
        />
      )}
      {isWaiting && blockers.length > 0 && (
        <Notice tone="caution" title="It will probably fail">
          <Revealed
            text={`Rows of ${formatList(blockers.map(({ table }) => table))} still refer to those that it deletes.`}
          />
        </Notice>
      )}
      {isWaiting && isRising && (
        <Notice tone="neutral" title="The count keeps rising">
          So this approval covers up to a tenth more rows than are shown.
        </Notice>
      )}
      {statements.length > 0 && (
        <Disclosure label={label} open={isWaiting}>
          <AffectedTable
            label={label}
            rest={null}
            headings={
              <tr>
                <th>Name</th>
                <th>Change</th>
                <th className="text-right">Rows</th>
              </tr>
            }
          >
            {statements.flatMap(linesOf).map(({ name, change, rows, isReached }, index) => (
              <tr key={index}>
                <td className="font-mono wrap-anywhere">
                  {isReached && (
                    <span aria-hidden className="text-muted">
                      ↳{" "}
                    </span>
                  )}
                  <Revealed text={name} />
                </td>
                <td>{change}</td>
                <td className="text-right">{rows}</td>
              </tr>
            ))}
          </AffectedTable>
          {[...new Set(locks)].map((lock) => (
            <Revealed key={lock} as="p" className="mt-1.5" text={lock} />
          ))}
        </Disclosure>
      )}
    </>
  );
}

function linesOf({
  does,
  object,
  name,
  tables,
  droppedColumns,
  bytes,
  tableCount,
}: Statement): Line[] {
  const [own, ...reached] = tables;
  const isShare = own?.total && (does === "delete" || does === "update");
  const rows = [
    own && (isShare ? `${show(own.count)} of ${show(own.total)}` : show(own.count)),
    tableCount !== undefined && plural(tableCount, "table"),
    bytes && `(${formatBytes(bytes)})`,
  ];
  return [
    {
      name,
      change: `${OWN[does]}${object === "table" ? "" : ` ${object}`}`,
      rows: rows.filter(Boolean).join(" ") || "–",
    },
    ...droppedColumns.map((it) => ({
      name: it.name,
      change: "drop column",
      rows: `${show(it.values)} with a value`,
      isReached: true,
    })),
    ...reached.map((it) => ({
      name: it.table,
      change: BY_KEY[it.change],
      rows: show(it.count),
      isReached: true,
    })),
  ];
}

function show(count: Count): string {
  if (!count) return "unknown";
  const rows = formatNumber(count.rows);
  return { counted: rows, estimated: `${rows} (estimate)`, at_least: `at least ${rows}` }[
    count.basis
  ];
}
