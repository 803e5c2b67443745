// Reads from each statement of a script what a preview must know: its table, and which rows it picks.
import { type Previewable, readSql, splitStatements } from "@/lib/engine/shell";
import { Clause } from "./clauses";

type Dialect = Previewable<"sql">["dialect"];

/** The parts of an UPDATE or DELETE that pick its rows. Each is SQL, and empty if it is left out. */
export interface Selection {
  with: string;
  /** The table with its alias, and in MySQL any tables that are joined to it. */
  from: string;
  /** Set where `from` joins tables: what the changed one is called there. */
  joinedAs?: string;
  where: string;
  /** ORDER BY and LIMIT, where there is a limit. */
  limit: string;
}

export interface Statement {
  does: "delete" | "update" | "truncate" | "drop" | "alter" | "index";
  object: "table" | "index" | "schema" | "database";
  name: Clause;
  whole: Clause;
  selection?: Selection;
  /** Those that an UPDATE sets, or that an ALTER TABLE drops. */
  columns: Clause[];
}

export interface Script {
  statements: Statement[];
  /** Harmless statements that the others depend on, such as `USE shop`. */
  setUp: string[];
  /** Changes that lose nothing, such as an INSERT, with how many `statements` precede each. */
  others: { whole: Clause; after: number }[];
  gaps: string[];
}

const QUOTED_CHARACTERS = 60;
const SET_UP =
  /^(use|pragma (foreign_keys|case_sensitive_like)|set (local |session )?(time zone|timezone|names)) /;
/** Settings at the top of many scripts, which have no bearing on the rows that a statement picks. */
const NO_BEARING =
  /^(\\set ON_ERROR_STOP|\.timeout|\.bail|set (session |local )?(client_min_messages|sql_safe_updates) ?(=|to)) ?\w+$/i;
const MODIFIERS = ["low_priority", "quick", "ignore", "or", "abort", "fail", "rollback"];
const CHANGES = ["insert", "update", "delete", "merge"];
const JOIN = ["join", "inner", "left", "right", "cross", "natural", "straight_join"];

export function readScripts(scripts: string[], dialect: Dialect): Script {
  const script: Script = { statements: [], setUp: [], others: [], gaps: [] };
  const giveUp = (why: string): Script => ({ ...script, gaps: [...script.gaps, why] });
  let isUnderWay = false;
  for (const written of scripts) {
    const { statements, complete } = splitStatements(written, dialect);
    if (!complete) return giveUp("Belay cannot read all of the SQL.");
    for (const tokens of statements) {
      const whole = new Clause(tokens, written.replaceAll("\r\n", "\n"));
      const { outline, text } = whole;
      if (NO_BEARING.test(text)) continue;
      const { actions, unknown, switches } = readSql(text, dialect);
      const found = readStatement(whole, dialect);
      const isSetUp = SET_UP.test(outline);
      isUnderWay ||= actions.length > 0 || (dialect === "sqlite" && outline.startsWith("begin"));

      if (isSetUp && !isUnderWay) script.setUp.push(text);
      else if (found) script.statements.push(...found);
      else if (unknown || switches || isSetUp)
        return giveUp(`Nothing is counted from ${quoted(whole)} on.`);
      else if (actions.some(({ harm }) => harm === "data-loss"))
        script.gaps.push(`Belay cannot count what ${quoted(whole)} changes.`);
      if (!found && actions.length > 0)
        script.others.push({ whole, after: script.statements.length });
    }
  }
  return script;
}

export function quoted({ text }: Clause): string {
  const line = text.replace(/\s+/g, " ");
  return `“${line.length > QUOTED_CHARACTERS ? `${line.slice(0, QUOTED_CHARACTERS)}…` : line}”`;
}

/** One for each table that it names. Undefined for a statement of any other kind or form. */
function readStatement(whole: Clause, dialect: Dialect): Statement[] | undefined {
  const { outline } = whole;
  const on = (does: Statement["does"], object: string, list: Clause[]): Statement[] | undefined => {
    const names = list.map((it) => it.after("only").cutName()[0]);
    if (names.some((it) => it.isEmpty)) return undefined;
    return names.map((name) => ({ does, object, name, whole, columns: [] }) as Statement);
  };
  const dropped = /^drop (table|index|schema|database) /.exec(outline)?.[1];

  if (/^(with|update|delete) /.test(outline)) return readChange(whole, dialect);
  if (/^truncate /.test(outline))
    return on("truncate", "table", whole.slice(1).after("table").items());
  if (dropped)
    return on("drop", dropped, whole.slice(2).after("concurrently", "if", "exists").items());
  if (/^create (unique )?index /.test(outline))
    return on("index", "table", [whole.cutAt("on")[1].slice(1)]);
  if (!/^alter table /.test(outline)) return undefined;

  const table = whole.slice(2).after("if", "exists", "only");
  const columns = table
    .cutName()[1]
    .items()
    .filter((it) =>
      /^drop (?!(constraint|index|key|primary|foreign|check|partition) )/.test(it.outline),
    )
    .map((it) => it.after("drop", "column", "if", "exists").cutName()[0]);
  return on("alter", "table", [table])?.map((it) => ({ ...it, columns }));
}

function readChange(whole: Clause, dialect: Dialect): Statement[] | undefined {
  const [withs, change] = whole.withoutLocking().cutAt("update", "delete");
  // A WITH can hold changes of its own. A cursor or a variable lives in another session.
  const isBeyondReach =
    (dialect === "mysql" &&
      whole.tokens.some(({ type, text }) => type === "sign" && text === "@")) ||
    withs.names.some((it) => CHANGES.includes(it)) ||
    / where current of |^update or replace /.test(change.outline);
  if (change.isEmpty || isBeyondReach) return undefined;

  const does = change.outline.startsWith("update") ? "update" : "delete";
  const [picking, end] = change
    .slice(1)
    .after(...MODIFIERS)
    .cutAt("returning", "order", "limit");
  const [head, where] = picking.cutAt("where");
  const [limit] = end.cutAt("order", "limit")[1].cutAt("returning");
  const tables = does === "update" ? tablesOfUpdate(head) : tablesOfDelete(head, dialect);
  const [name, joinedAs] = findChanged(tables) ?? [];
  if (!name) return undefined;

  const { from, using, columns } = tables;
  const selection: Selection = {
    with: withs.text,
    from: from.text,
    joinedAs,
    where: using.isEmpty ? where.text : `WHERE EXISTS (SELECT 1 FROM ${using.text} ${where.text})`,
    limit: limit.names.includes("limit") ? limit.text : "",
  };
  return [{ does, object: "table", name, whole, selection, columns }];
}

interface Tables {
  from: Clause;
  /** Further tables that only the condition looks at. */
  using: Clause;
  /** What the statement calls the tables that it changes. Undefined for one that it does not say. */
  changed: (string | undefined)[];
  columns: Clause[];
}

function tablesOfUpdate(head: Clause): Tables {
  const [from, rest] = head.cutAt("set");
  const [assignments, using] = rest.slice(1).cutAt("from");
  const columns = assignments.items().map((it) => it.cutAt("=")[0]);
  return { from, using: using.slice(1), changed: columns.map((it) => it.parts.at(-2)), columns };
}

function tablesOfDelete(head: Clause, dialect: Dialect): Tables {
  const [before, rest] = head.cutAt("from");
  // In `DELETE o FROM a JOIN b USING (id)`, USING belongs to the join.
  const [named, using] = before.isEmpty ? rest.slice(1).cutAt("using") : [before, rest];
  const changed = named.items().map((it) => it.cutName()[0].parts.at(-1));
  const isJoin = dialect === "mysql" && !using.isEmpty;
  const from = isJoin ? using.slice(1) : named;
  return { from, using: using.slice(isJoin ? using.tokens.length : 1), changed, columns: [] };
}

/** The one table that is changed, and what it is called if others are joined to it. */
function findChanged({ from, changed }: Tables): [Clause, string?] | undefined {
  const tables = from
    .items()
    .flatMap(splitJoins)
    .map((table) => {
      const [name, rest] = table.after("only").cutName();
      const [alias] = rest.cutAt("on", "using", "use", "force", "ignore")[0].after("as").cutName();
      return { name, calledBy: alias.isEmpty ? name : alias };
    });
  const [first, second] = tables;
  if (!second) return first && !first.name.isEmpty ? [first.name] : undefined;
  const [called, ...others] = new Set(changed);
  const table = tables.find(({ calledBy }) => called && calledBy.parts.at(-1) === called);
  return table && others.length === 0 ? [table.name, table.calledBy.text] : undefined;
}

function splitJoins(tables: Clause): Clause[] {
  const [first, rest] = tables.cutAt(...JOIN);
  return rest.isEmpty ? [first] : [first, ...splitJoins(rest.after(...JOIN, "outer"))];
}
