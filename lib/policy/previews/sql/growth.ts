// Whether an approval still covers SQL whose rows have been counted anew.
import { formatNumber } from "@/lib/base";
import type { Count, SqlPreview } from "./shown";

/** On a busy table every count is larger than the last, and no approval could ever be used. */
const ALLOWANCE_WHEN_RISING = 1.1;

/** Follows "but". Undefined if it changes no more than was approved. */
export function findGrowth(approved: SqlPreview, now: SqlPreview): string | undefined {
  const [before, after] = [countsIn(approved), countsIn(now)];
  if (now.statements.length < approved.statements.length)
    return "its rows can no longer be counted";
  if (now.statements.length > approved.statements.length) return "its rows can now be counted";
  for (const [key, { what, count }] of after) {
    const was = before.has(key) ? before.get(key)?.count : { rows: 0 };
    if (was && !count) return `the ${what} can no longer be counted`;
    if (!was || !count) continue;
    const most = approved.isRising ? Math.ceil(was.rows * ALLOWANCE_WHEN_RISING) : was.rows;
    if (count.rows > most)
      return `it now reaches ${formatNumber(count.rows)} ${what}, not ${formatNumber(was.rows)}`;
  }
  const gap = now.gaps.find((it) => !approved.gaps.includes(it));
  return gap && `its preview now leaves something out. ${gap.replace(/\.$/, "")}`;
}

/** A grant is for other statements too, so it is their rows in all that must be no more. */
export function changesMore(approved: SqlPreview, now: SqlPreview): boolean {
  const rowsOf = (preview: SqlPreview): number =>
    [...countsIn(preview).values()].reduce((sum, { count }) => sum + (count?.rows ?? Infinity), 0);
  return now.gaps.length > approved.gaps.length || rowsOf(now) > rowsOf(approved);
}

export function hasRisen(earlier: SqlPreview, now: SqlPreview): boolean {
  const before = countsIn(earlier);
  return [...countsIn(now)].some(
    ([key, { count }]) => (count?.rows ?? 0) > (before.get(key)?.count?.rows ?? Infinity),
  );
}

/** Of all that is lost or changed. A table that is only altered may grow as it likes. */
function countsIn({ statements }: SqlPreview): Map<string, { what: string; count?: Count }> {
  const counts = new Map<string, { what: string; count?: Count }>();
  for (const [index, { name, tables, droppedColumns, tableCount }] of statements.entries()) {
    const add = (what: string, kind: string, count?: Count): unknown =>
      counts.set(`${index} ${kind} ${what}`, { what, count });
    for (const [place, { table, change, count }] of tables.entries())
      if (change === "delete" || change === "update")
        add(`rows of ${table}`, place === 0 ? "own" : change, count);
    for (const { name: column, values } of droppedColumns)
      add(`values of ${column}`, "column", values);
    if (tableCount !== undefined)
      add(`tables of ${name}`, "tables", { rows: tableCount, basis: "counted" });
  }
  return counts;
}
