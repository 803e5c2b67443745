// Follows foreign keys from the rows that a statement changes, and writes a query for each table that
// it reaches. Nothing is asked here.
import type { z } from "zod";
import { groupBy } from "@/lib/base";
import type { Dialect, linkRow } from "./dialects/dialect";
import type { Selection, Statement } from "./statements";

const MAX_TABLES = 30;

/** A foreign key. Tables and columns are quoted, ready for a query. */
export interface Link {
  child: string;
  columns: string[];
  parent: string;
  parentColumns: string[];
  onDelete: string;
  onUpdate: string;
}

export interface Reached {
  table: string;
  /** With `block`, the rows still refer to those that go, so the statement fails. */
  change: "delete" | "update" | "block";
  /** Selects one row for each that is reached. */
  query: string;
}

export interface Cascade {
  /** The first is the statement's own table. */
  reached: Reached[];
  /** Tables from which the keys lead on, in a way that is not followed. */
  unfollowed: string[];
}

export function nameInFull({ quoteName }: Dialect, schema: string, name: string): string {
  return `${quoteName(schema)}.${quoteName(name)}`;
}

export function toLinks(rows: z.output<typeof linkRow>[], dialect: Dialect): Link[] {
  return [...groupBy(rows, ({ id }) => id).values()].flatMap((columns) =>
    columns.slice(0, 1).map(({ schema, name, parentSchema, parent, onDelete, onUpdate }) => ({
      child: nameInFull(dialect, schema, name),
      columns: columns.map((it) => dialect.quoteName(it.column)),
      parent: nameInFull(dialect, parentSchema, parent),
      parentColumns: columns.map((it) => dialect.quoteName(it.parentColumn)),
      ...{ onDelete, onUpdate },
    })),
  );
}

/** `root`, and every table that a key of these leads to from it. Each comes after those that lead to it. */
export function tablesFrom(root: string, links: Link[]): string[] {
  const seen = new Set<string>();
  const visit = (table: string): string[] => {
    if (seen.has(table) || seen.size >= MAX_TABLES) return [];
    seen.add(table);
    const children = links
      .filter(({ parent }) => parent === table)
      .map(({ child }) => visit(child));
    return [table, ...children.reverse().flat()];
  };
  return visit(root);
}

/** The keys that a statement sets off, from its own table on. */
export function linksSetOff({ does, columns }: Statement, root: string, links: Link[]): Link[] {
  if (does !== "update") {
    const losing = tablesFrom(root, links.filter(cascades));
    return links.filter(({ parent }) => losing.includes(parent));
  }
  const set = columns.flatMap(({ names }) => names);
  const isSet = (column: string): boolean => set.includes(column.slice(1, -1).toLowerCase());
  return links.filter(
    (it) => it.parent === root && it.parentColumns.some(isSet) && changesChild(it.onUpdate),
  );
}

/** Selects these columns of the rows that a statement picks. `key` tells the rows of a join apart. */
export function selectPicked(selection: Selection, columns: string[], key: string[]): string {
  const { from, joinedAs, where, limit } = selection;
  const list = joinedAs
    ? `DISTINCT ${[...new Set([...key, ...columns])].map((it) => `${joinedAs}.${it}`).join(", ")}`
    : columns.join(", ") || "1 AS one";
  return [selection.with, "SELECT", list, "FROM", from, where, limit].filter(Boolean).join(" ");
}

interface Change {
  selection: Selection;
  root: string;
  /** From `linksSetOff`. */
  links: Link[];
  keyOf(table: string): string[];
}

export function followUpdate({ selection, root, links, keyOf }: Change, all: Link[]): Cascade {
  const pick = (columns: string[]): string => selectPicked(selection, columns, keyOf(root));
  const children = [...groupBy(links, ({ child }) => child)].map(([table, keys]): Reached => {
    const refers = keys.map((it) => refersTo(it, `(${pick(it.parentColumns)}) AS picked`));
    return { table, change: "update", query: selectWhere(table, refers.join(" OR ")) };
  });
  const leadsOn = ({ child, columns }: Link): boolean =>
    all.some(
      (it) => it.parent === child && it.parentColumns.some((name) => columns.includes(name)),
    );
  return {
    reached: [{ table: root, change: "update", query: pick([]) }, ...children],
    unfollowed: links.filter(leadsOn).map(({ child }) => child),
  };
}

/** The rows that each table loses become a named query, from which those of its children follow. */
export function followDelete({ selection, root, links, keyOf }: Change): Cascade {
  const losing = tablesFrom(root, links.filter(cascades));
  const goneFrom = (table: string): string => `belay_gone_${losing.indexOf(table)}`;
  const anyOf = (keys: Link[]): string =>
    keys.map((it) => refersTo(it, goneFrom(it.parent))).join(" OR ");
  const unfollowed = links
    .filter((it) => cascades(it) && !losing.includes(it.child))
    .map(({ parent }) => parent);

  const definitions = losing.map((table, place) => {
    const into = links.filter((it) => it.child === table && cascades(it));
    const fromEarlier = into.filter(({ parent }) => losing.indexOf(parent) < place);
    // Only a primary key tells a row that was reached twice from two rows.
    const fromItself = keyOf(table).length > 0 ? into.filter(({ parent }) => parent === table) : [];
    if (fromEarlier.length + fromItself.length < into.length) unfollowed.push(table);

    const referred = links
      .filter(({ parent }) => parent === table)
      .flatMap((it) => it.parentColumns);
    const columns = [...new Set([...keyOf(table), ...referred])];
    const list = (prefix: string): string =>
      columns.map((it) => prefix + it).join(", ") || "1 AS one";
    const first =
      table === root
        ? `SELECT * FROM (${selectPicked(selection, columns, keyOf(root))}) AS picked`
        : `SELECT ${list("")} FROM ${table} WHERE ${anyOf(fromEarlier)}`;
    const joins = fromItself.map(({ columns: own, parentColumns }) =>
      own.map((it, at) => `child.${it} = gone.${parentColumns[at]}`).join(" AND "),
    );
    const more = ` UNION SELECT ${list("child.")} FROM ${table} AS child JOIN ${goneFrom(table)} AS gone ON ${joins.join(" OR ")}`;
    return `${goneFrom(table)} AS (${first}${joins.length > 0 ? more : ""})`;
  });

  const given = `WITH RECURSIVE ${definitions.join(", ")}`;
  const lost = losing.map((table): Reached => ({
    table,
    change: "delete",
    query: `${given} SELECT 1 AS one FROM ${goneFrom(table)}`,
  }));
  const staying = groupBy(
    links.filter((it) => !cascades(it)),
    ({ child, onDelete }) => `${changesChild(onDelete)} ${child}`,
  );
  const kept = [...staying.values()].flatMap((keys) =>
    keys.slice(0, 1).map(({ child: table, onDelete }): Reached => {
      const key = keyOf(table).join(", ");
      const stays =
        losing.includes(table) && key
          ? ` AND (${key}) NOT IN (SELECT ${key} FROM ${goneFrom(table)})`
          : "";
      if (losing.includes(table) && !key) unfollowed.push(table);
      const query = `${given} ${selectWhere(table, `(${anyOf(keys)})${stays}`)}`;
      return { table, change: changesChild(onDelete) ? "update" : "block", query };
    }),
  );
  // Most deletes reach no further rows of their own table, and the plain query is easier to plan.
  const isPlain = !links.some((it) => it.child === root && cascades(it));
  const own = {
    table: root,
    change: "delete",
    query: selectPicked(selection, [], keyOf(root)),
  } as const;
  return { reached: [...(isPlain ? lost.with(0, own) : lost), ...kept], unfollowed };
}

function cascades({ onDelete }: Link): boolean {
  return onDelete === "CASCADE";
}

function changesChild(action: string): boolean {
  return /^(CASCADE|SET)/.test(action);
}

function refersTo({ columns, parentColumns }: Link, rows: string): string {
  return `(${columns.join(", ")}) IN (SELECT ${parentColumns.join(", ")} FROM ${rows})`;
}

function selectWhere(table: string, condition: string): string {
  return `SELECT 1 AS one FROM ${table} WHERE ${condition}`;
}
