// Shows how many rows an SQL command would change, by counting them on the database itself.
import { formatList, sha256 } from "@/lib/base";
import type { Assessment, Foreseen } from "@/lib/engine/guard";
import { keyOfCall, LOCALHOST, nameOf, type Previewable } from "@/lib/engine/shell";
import { machineOf } from "@/lib/platform/machines";
import { callsOfKind, type Preview, type PreviewAnswer, type PreviewRequest } from "../preview";
import { toLinks } from "./cascade";
import type { Clause } from "./clauses";
import { linkRow, serverRow } from "./dialects/dialect";
import { changesMore, findGrowth, hasRisen } from "./growth";
import { measure, type Measured } from "./measure";
import { rowsIn, Session } from "./session";
import { type SqlPreview, sqlShown } from "./shown";
import { quoted, readScripts, type Script } from "./statements";
import { Unpreviewable } from "./unpreviewable";
import { summarize } from "./words";

const MOST_STATEMENTS = 20;
const MOST_GAPS = 10;
const ALL_CALLS_MS = 15_000;
/** After these, a table's name stands for other rows, or a delete reaches further. */
const RESHAPES = /^alter table .* (rename|references|attach|inherit) /;

type SqlCall = Previewable<"sql">;

/** What one call of a client would do. */
interface Found {
  call: SqlCall;
  database?: string;
  measured: Measured[];
  gaps: string[];
}

export const sqlPreview: Preview<typeof sqlShown> = {
  schema: sqlShown,
  isSlow: (assessment) => scriptsIn(assessment).length > 0,
  ask,
  findMove(approved, now) {
    const isElsewhere =
      approved?.places.length && now?.places.some((it) => !approved.places.includes(it));
    return isElsewhere ? "it now goes to another database" : undefined;
  },
  describeDrift: findGrowth,
  outgrowsGrant: changesMore,
};

/** Those that have nothing to count, such as a plain INSERT, are left out. */
function scriptsIn(assessment: Assessment): [SqlCall, Script][] {
  return callsOfKind(assessment, "sql")
    .map((call): [SqlCall, Script] => [call, readScripts(call.scripts, call.dialect)])
    .filter(([, { statements, gaps }]) => statements.length + gaps.length > 0);
}

async function ask(
  request: PreviewRequest,
  earlier?: SqlPreview,
): Promise<PreviewAnswer<SqlPreview> | undefined> {
  const { assessment, host, config, mask } = request;
  const scripts = scriptsIn(assessment);
  if (scripts.length === 0) return undefined;
  const facts = await machineOf(host, config).facts();
  const deadlineMs = Date.now() + ALL_CALLS_MS;
  const all: Found[] = [];
  for (const [call, script] of scripts.slice(0, MOST_STATEMENTS))
    all.push(
      await previewCall(
        call,
        script,
        new Session(call, script.setUp, { ...request, facts }, deadlineMs),
      ),
    );

  const statements = all.flatMap(({ measured }) => measured.map(({ shown }) => shown));
  const gaps = all.flatMap((it) => it.gaps);
  if (scripts.length > all.length)
    gaps.unshift(`Only the first ${MOST_STATEMENTS} calls were counted.`);
  const found: SqlPreview = {
    places: [...new Set(all.flatMap((it) => (it.database ? it.database + serverOf(it.call) : [])))],
    statements,
    gaps: [...new Set(gaps)].slice(0, MOST_GAPS),
    isRising: false,
  };
  const shown: SqlPreview = JSON.parse(JSON.stringify(found), (_, it) =>
    typeof it === "string" ? mask(it) : it,
  );
  shown.isRising = earlier !== undefined && (earlier.isRising || hasRisen(earlier, shown));
  return {
    shown,
    digest: sha256(JSON.stringify(found)),
    summary: summaryOf(assessment, scripts, found),
    foreseen: all.map(toForeseen),
  };
}

async function previewCall(call: SqlCall, script: Script, session: Session): Promise<Found> {
  const found: Found = { call, measured: [], gaps: [...script.gaps] };
  const noteFailure = (error: unknown): void => {
    if (!(error instanceof Unpreviewable)) throw error;
    found.gaps.push(error.message);
  };
  const { statements } = script;
  const others = [...script.others];
  if (statements.length === 0) return found;
  if (call.followsChange)
    found.gaps.push("It was counted without the changes that come before it.");
  if (statements.length > MOST_STATEMENTS)
    found.gaps.push(`Only the first ${MOST_STATEMENTS} statements were counted.`);

  const { dialect } = session;
  const catalog = await session.lookUp([dialect.server, dialect.links]).catch(noteFailure);
  const [server] = rowsIn(catalog?.[0], serverRow);
  if (!server) return found;
  session.server = server;
  found.database =
    call.dialect === "sqlite" ? nameOf(call.login.join()) : (server.database ?? undefined);
  const links = server.hasForeignKeys ? toLinks(rowsIn(catalog?.[1], linkRow), dialect) : [];

  const changed = new Set<string>();
  for (const [index, statement] of statements.slice(0, MOST_STATEMENTS).entries()) {
    if (RESHAPES.test(statement.whole.outline))
      others.push({ whole: statement.whole, after: index + 1 });
    const measured = await measure(session, statement, links).catch(noteFailure);
    if (!measured) continue;
    const tables = measured.shown.tables.map(({ table }) =>
      table.replace(/.*\./, "").toLowerCase(),
    );
    const isSameStatement = statements[index - 1]?.whole === statement.whole;
    const isStale =
      others.some(
        ({ whole, after }) => after <= index && bearsOn(whole, statement.whole, tables),
      ) ||
      (!isSameStatement && [...tables, ...statement.whole.names].some((it) => changed.has(it)));
    if (isStale)
      found.gaps.push(`${quoted(statement.whole)} was counted without the changes before it.`);
    found.measured.push(isStale || call.followsChange ? asUnproved(measured) : measured);
    found.gaps.push(...measured.gaps);
    for (const { table } of measured.rows) changed.add(table.replace(/.*\./, "").toLowerCase());
  }
  return found;
}

/** Whether an earlier change names a table that a statement changes, or fills one that it reads. */
function bearsOn(earlier: Clause, statement: Clause, tables: string[]): boolean {
  const [, rest] = earlier.cutAt("into", "table");
  const filled = rest.slice(1).after("if", "not", "exists").cutName()[0].names.at(-1);
  return (
    tables.some((it) => earlier.names.includes(it)) || statement.names.some((it) => it === filled)
  );
}

/** An earlier change may already have taken these rows, or those that stand in their way. */
function asUnproved({ shown, rows, gaps }: Measured): Measured {
  return {
    shown: { ...shown, tables: shown.tables.filter(({ change }) => change !== "block") },
    rows: rows.map((it) => ({ ...it, atLeast: 0, isExact: false, isAll: false })),
    gaps,
  };
}

function toForeseen({ call, database, measured, gaps }: Found): Foreseen {
  const rows = measured.flatMap((it) => it.rows);
  const reached = rows.filter(
    ({ table, isExact, atLeast }) => table !== "*" && (atLeast > 0 || !isExact),
  );
  const actions = reached.map(({ table, change, isAll }): Foreseen["actions"][number] => ({
    verb: change === "delete" ? "Deletes rows of" : "Overwrites rows of",
    resource: "table",
    harm: "data-loss",
    deeds: { does: [change] },
    names: [table],
    targets: [
      { kind: "table", name: table },
      { kind: "database", name: database ?? null },
    ],
    things: [{ kind: isAll ? "all row" : "row", name: table }],
  }));
  return { call: keyOfCall(call.by), actions, rows, isWhole: gaps.length === 0 };
}

function summaryOf(
  { previewable }: Assessment,
  [only]: [SqlCall, Script][],
  { statements, gaps }: SqlPreview,
): string | undefined {
  if (!only || !previewable?.isOnlyCall) return undefined;
  const [call, script] = only;
  if (script.gaps.length + script.others.length > 0 || statements.length < script.statements.length)
    return undefined;
  const environments = previewable.environments?.length
    ? ` (${formatList(previewable.environments)})`
    : "";
  const where =
    call.dialect === "sqlite"
      ? ` of ${nameOf(call.login.join())}${serverOf(call)}`
      : serverOf(call);
  return summarize(statements, where + environments) + (gaps.length > 0 ? "; may change more" : "");
}

/** " on db-01", or nothing for the usual server of this machine. */
function serverOf({ by }: SqlCall): string {
  const server = by.destinations?.find(({ kind }) => kind === "host")?.name ?? LOCALHOST;
  if (by.elsewhere && server.startsWith(LOCALHOST)) return ` ${by.elsewhere}`;
  return server === LOCALHOST ? "" : ` on ${server}`;
}
