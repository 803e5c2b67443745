// Measures one statement: the rows that it changes, or the size of what it drops.
import { formatList } from "@/lib/base";
import type { ChangedRows } from "@/lib/engine/guard";
import type { Link, Reached } from "./cascade";
import { countAll, type Counted, countTotal } from "./count";
import { sizeRow, type Table, tableRow } from "./dialects/dialect";
import { findReach, type Reach } from "./reach";
import { rowsIn, type Session } from "./session";
import type { Count, ShownStatement } from "./shown";
import type { Statement } from "./statements";
import { Unpreviewable } from "./unpreviewable";

const USUAL_SCHEMAS = ["public", "main"];

export interface Measured {
  shown: ShownStatement;
  /** For the guard: each table that loses or changes rows. */
  rows: (ChangedRows & { change: "delete" | "update"; isAll: boolean })[];
  gaps: string[];
}

/** A table that a statement reaches, and how many of its rows. */
type Hit = Reached & Counted;

export async function measure(
  session: Session,
  statement: Statement,
  links: Link[],
): Promise<Measured> {
  const { does, object, name, selection } = statement;
  const lock = selection || object === "database" ? undefined : session.dialect.lock(statement);
  const shown = { does, object, name: name.parts.join("."), tables: [], droppedColumns: [], lock };
  if (object !== "table") return measureSize(session, statement, shown);
  return measureRows(session, statement, await findReach(session, statement, links), shown);
}

async function measureSize(
  session: Session,
  { object, name }: Statement,
  shown: ShownStatement,
): Promise<Measured> {
  const query = session.dialect.size(object, name);
  const [size] = query ? rowsIn((await session.lookUp([query]))[0], sizeRow) : [];
  if (query && !size) throw new Unpreviewable(`The server has no ${object} ${shown.name}.`);
  const uncounted = {
    table: "*",
    change: "delete",
    atLeast: 0,
    isExact: false,
    isAll: false,
  } as const;
  return {
    shown: { ...shown, bytes: size?.bytes ?? undefined, tableCount: size?.tables ?? undefined },
    rows: object === "index" ? [] : [uncounted],
    gaps: [],
  };
}

async function measureRows(
  session: Session,
  statement: Statement,
  reach: Reach,
  shown: ShownStatement,
): Promise<Measured> {
  const { does, selection } = statement;
  const { root, reached, tableOf } = reach;
  const label = (table: string): string => labelOf(tableOf(table), session);
  const keepsRows = does === "alter" || does === "index";
  const columns = does === "alter" ? statement.columns : [];

  const queries = [
    ...reached.map(({ query }) => query),
    ...columns.map(({ text }) => `SELECT 1 AS one FROM ${root} WHERE ${text} IS NOT NULL`),
  ];
  const locks =
    reached.some((it) => tableOf(it.table).locksOnRead) ||
    (await readsLockingTable(session, statement));
  const counts = await countAll(session, queries, !locks);
  const total = selection ? await countTotal(session, root, tableOf(root)) : counts[0]?.count;
  const hits = reached.map((it, index): Hit => ({ ...it, atLeast: 0, ...counts[index] }));
  const changed = keepsRows ? [] : hits;

  const tables = hits
    .filter(({ count }, index) => index === 0 || count?.rows !== 0)
    .map(({ table, change, count }, index) => ({
      table: label(table),
      change: keepsRows ? ("none" as const) : change,
      ...(index === 0 ? { count: atMost(count, total), total } : { count }),
    }));
  const droppedColumns = columns.map(({ parts }, index) => ({
    name: parts.join("."),
    values: counts[reached.length + index]?.count,
  }));
  const bytes = selection ? undefined : (tableOf(root).bytes ?? undefined);
  return {
    shown: { ...shown, name: label(root), tables, droppedColumns, bytes },
    rows: changed.flatMap((it, index) =>
      forGuard(it, tableOf(it.table), index === 0 ? total : undefined),
    ),
    gaps: findGaps(statement, changed, reach).map(([tables, say]) =>
      say(formatList(tables.map(label))),
    ),
  };
}

/** In a join or a subquery. */
async function readsLockingTable(
  session: Session,
  { selection, whole: { names } }: Statement,
): Promise<boolean> {
  const readsOthers = selection && (selection.joinedAs || names.includes("select"));
  const query = readsOthers && session.dialect.locking?.(names);
  if (!query) return false;
  return rowsIn((await session.lookUp([query]))[0], tableRow.pick({ name: true })).length > 0;
}

function labelOf({ schema, name }: Table, { server }: Session): string {
  return [...USUAL_SCHEMAS, server?.database].includes(schema) ? name : `${schema}.${name}`;
}

/** A planner without statistics may guess at more rows than there are. */
function atMost(count: Count | undefined, total: Count | undefined): Count | undefined {
  return count?.basis === "estimated" && total
    ? { ...count, rows: Math.min(count.rows, total.rows) }
    : count;
}

function forGuard(
  { change, count, atLeast }: Hit,
  { schema, name, partOf, partitions }: Table,
  total?: Count,
): Measured["rows"] {
  if (change === "block") return [];
  const isExact = count?.basis === "counted";
  // To delete a table's only row by its id is not what a rule about all rows means.
  const isAll = isExact && total?.basis === "counted" && total.rows === atLeast && atLeast > 1;
  const family = { partOf: partOf ?? [], partitions: partitions ?? [] };
  return [{ table: `${schema}.${name}`, ...family, change, atLeast, isExact, isAll }];
}

type Gap = [tables: string[], say: (tables: string) => string];

function findGaps(
  { does, whole }: Statement,
  hits: Hit[],
  { root, tableOf, unfollowed }: Reach,
): Gap[] {
  const where = (applies: (hit: Hit, table: Table) => unknown): string[] =>
    hits.filter((it) => applies(it, tableOf(it.table))).map(({ table }) => table);
  const firesTrigger = ({ change, count }: Hit, { firesOn }: Table): unknown =>
    does !== "drop" &&
    count?.rows !== 0 &&
    firesOn?.toLowerCase().includes(does === "truncate" ? does : change);
  const dropsMore = /^(drop|alter) .* cascade$/.test(whole.outline);
  const gaps: Gap[] = [
    [where(firesTrigger), (it) => `A trigger on ${it} may change more.`],
    [
      where((_, table) => table.isFiltered),
      (it) => `A view or row security may hide rows of ${it} from a count.`,
    ],
    [
      where(({ count }) => !count),
      (it) => `The rows of ${it} could be neither counted nor estimated.`,
    ],
    [
      where(({ change }, table) => does === "delete" && change === "delete" && table.mayHideKeys),
      (it) => `This login may not see every foreign key that leads to ${it}.`,
    ],
    [
      / (drop|truncate|exchange|discard) (partition|tablespace)\b/.test(whole.outline)
        ? [root]
        : [],
      (it) => `It takes rows out of ${it}, and Belay has not counted those.`,
    ],
    [unfollowed, (it) => `Foreign keys lead on from ${it} in a way that Belay does not follow.`],
    [dropsMore ? [root] : [], (it) => `CASCADE also drops what depends on ${it}, such as views.`],
  ];
  return gaps
    .filter(([tables]) => tables.length > 0)
    .map(([tables, say]) => [[...new Set(tables)], say]);
}
