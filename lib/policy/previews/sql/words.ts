// A preview of SQL in plain words.
import { formatBytes, formatList, formatNumber, plural } from "@/lib/base";
import type { Count, ShownStatement, TableChange } from "./shown";

const MOST_CLAUSES = 3;
const HEDGES: Record<Count["basis"], string> = {
  counted: "",
  estimated: "an estimated ",
  at_least: "at least ",
};

/** "Deletes 48,113 of 50,000 rows in orders on db-01, and 120,400 in order_items by cascade". */
export function summarize(statements: ShownStatement[], where: string): string {
  const clauses = statements.slice(0, MOST_CLAUSES).map((it, index) => {
    const clause = describeOwn(it) + (index === 0 ? where : "") + describeReach(it);
    return index === 0 ? clause.charAt(0).toUpperCase() + clause.slice(1) : clause;
  });
  const more = statements.length - clauses.length;
  return [...clauses, ...(more > 0 ? [plural(more, "more change")] : [])].join("; ");
}

function describeOwn(statement: ShownStatement): string {
  const { does, object, name, bytes, tableCount, droppedColumns } = statement;
  const [own] = statement.tables;
  const size = [
    own?.count && `${HEDGES[own.count.basis]}${plural(own.count.rows, "row")}`,
    tableCount !== undefined && plural(tableCount, "table"),
    bytes && formatBytes(bytes),
  ].filter(Boolean);
  const sized = size.length > 0 ? `${name} (${size.join(", ")})` : name;
  const columns = droppedColumns.map(({ name: column, values }) =>
    values ? `${column} (${HEDGES[values.basis]}${plural(values.rows, "value")})` : column,
  );
  switch (does) {
    case "delete":
    case "update":
      return `${does}s ${describeShare(own)} in ${name}`;
    case "truncate":
      return `empties table ${sized}`;
    case "drop":
      return `drops ${object} ${sized}`;
    case "index":
      return `builds an index on ${sized}`;
    case "alter":
      if (columns.length === 0) return `alters table ${sized}`;
      return `drops ${columns.length > 1 ? "columns" : "column"} ${formatList(columns)} of ${name}`;
  }
}

function describeShare({ count, total }: Partial<TableChange> = {}): string {
  const all = total && `${total.basis === "counted" ? "" : "about "}${plural(total.rows, "row")}`;
  if (!count) return all ? `an unknown number of ${all}` : "an unknown number of rows";
  if (!all || count.rows > total.rows) return HEDGES[count.basis] + plural(count.rows, "row");
  const isCounted = count.basis === "counted";
  if (isCounted && count.rows === 0) return `none of ${all}`;
  if (isCounted && total.basis === "counted" && count.rows === total.rows)
    return count.rows === 1 ? "the only row" : `all ${all}`;
  return `${HEDGES[count.basis]}${formatNumber(count.rows)} of ${all}`;
}

function describeReach({ does, tables: [, ...others] }: ShownStatement): string {
  const list = (change: TableChange["change"]): string[] =>
    others
      .filter((it) => it.change === change)
      .map(
        ({ table, count }) =>
          `${count ? HEDGES[count.basis] + formatNumber(count.rows) : "more"} in ${table}`,
      );
  const brief = (items: string[]): string =>
    formatList(
      items.length > MOST_CLAUSES
        ? [
            ...items.slice(0, MOST_CLAUSES - 1),
            `rows in ${items.length - MOST_CLAUSES + 1} more tables`,
          ]
        : items,
    );
  const [deleted, updated] = [list("delete"), list("update")];
  return [
    deleted.length > 0 ? `, and ${brief(deleted)} by cascade` : "",
    updated.length > 0
      ? `, and ${does === "update" ? "" : "updates "}${brief(updated)} by foreign key`
      : "",
  ].join("");
}
