// Looks up the tables that a statement reaches: its own, and those that foreign keys lead to.
import {
  type Cascade,
  followDelete,
  followUpdate,
  type Link,
  linksSetOff,
  nameInFull,
  type Reached,
  tablesFrom,
} from "./cascade";
import { type Name, type Table, tableRow } from "./dialects/dialect";
import { rowsIn, type Session } from "./session";
import type { Selection, Statement } from "./statements";
import { Unpreviewable } from "./unpreviewable";

/** Tables go by their names in full. */
export interface Reach extends Cascade {
  root: string;
  tableOf(name: string): Table;
}

export async function findReach(
  session: Session,
  statement: Statement,
  all: Link[],
): Promise<Reach> {
  const { dialect } = session;
  const { does, name, whole } = statement;
  const [found] = await lookUpTables(session, [name]);
  if (!found) throw new Unpreviewable(`The database has no table ${name.parts.join(".")}.`);
  const [root, own] = found;

  const everyRow: Selection = { with: "", from: root, where: "", limit: "" };
  const selection = does === "drop" && dialect.dropsByDeleting ? everyRow : statement.selection;
  const links = selection ? linksSetOff(statement, root, all) : [];
  const isCascading = does === "truncate" && whole.outline.endsWith(" cascade");
  const emptied = isCascading ? tablesFrom(root, all) : [root];
  const others = new Set([...emptied, ...links.map(({ child }) => child)]);
  others.delete(root);
  const tables = new Map([found, ...(await lookUpTables(session, [...others].map(toName)))]);
  const tableOf = (it: string): Table => {
    const table = tables.get(it);
    if (!table)
      throw new Unpreviewable(`This login cannot see ${it}, which a foreign key leads to.`);
    return table;
  };

  if (!selection) {
    const only = whole.outline.includes(" only ") ? "ONLY " : "";
    const reached = emptied.map((table): Reached => ({
      table,
      change: "delete",
      query: `SELECT 1 AS one FROM ${only}${table}`,
    }));
    const beyond = all.filter(
      (it) => isCascading && emptied.includes(it.parent) && !emptied.includes(it.child),
    );
    return { root, tableOf, reached, unfollowed: beyond.map(({ parent }) => parent) };
  }
  const keyOf = (it: string): string[] => (tableOf(it).key ?? []).map(dialect.quoteName);
  if (selection.joinedAs && keyOf(root).length === 0)
    throw new Unpreviewable(`${own.name} has no primary key to tell its rows apart in a join.`);
  const change = { selection, root, links, keyOf };
  return {
    root,
    tableOf,
    ...(does === "update" ? followUpdate(change, all) : followDelete(change)),
  };
}

async function lookUpTables(session: Session, names: Name[]): Promise<[string, Table][]> {
  const { dialect } = session;
  const answers = names.length > 0 ? await session.lookUp(names.map(dialect.table)) : [];
  return answers
    .flatMap((answer) => rowsIn(answer, tableRow))
    .map((table) => [nameInFull(dialect, table.schema, table.name), table]);
}

/** The reverse of `nameInFull`. */
function toName(text: string): Name {
  const mark = text.charAt(0);
  const parts = text.slice(1, -1).split(`${mark}.${mark}`);
  return { text, parts: parts.map((it) => it.replaceAll(mark + mark, mark)) };
}
