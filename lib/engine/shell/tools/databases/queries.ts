// Tells the bans which statements a database client is given.
import type { Call } from "../../context";
import type { Query } from "../../effects";
import { readInput } from "../../files/read";
import { HOLE, isKnown } from "../../holes";
import { parseArguments } from "../../options";
import { nameOf } from "../../paths";
import { splitStatements, type Dialect, type Token } from "./sql-tokens";

const INCLUDE =
  /^[ \t]*(?:\\i|\\include|\\\.|source|\.read)[ \t]+['"]?([^'";\n]+)['"]?;?[ \t]*$/gim;
const MOST_INCLUDED_LEVELS = 5;
/** These run SQL that they hold in a string, or put together from several. */
const DYNAMIC = /\b(execute|prepare|dblink\w*)\b|\\gexec|\.(shell|system)\b|\\!/i;
/** Clients whose effects Belay does not know, but whose arguments and input are SQL. */
const OTHER_CLIENTS =
  /^(duckdb|sqlcmd|usql|pgcli|mycli|litecli|mysqlsh|cqlsh|sqlplus|cockroach|snowsql|trino|turso|sqlite)$/;
const ADMIN = /^(mysql|mariadb-)admin$/;
const LOGIN = { values: "-h|--host -p|--port -P -U|--username -u|--user -S --maintenance-db" };
const STANDS_FOR: Record<string, string> = {
  dropdb: "drop database",
  dropuser: "drop user",
  createdb: "create database",
  createuser: "create user",
};

export function noteQuery({ by }: Call, query: Query): void {
  if (by) (by.queries ??= []).push(query);
}

export async function noteSql(
  call: Call,
  script: string,
  dialect: Dialect,
  level: number = 0,
): Promise<void> {
  for (const [, file = ""] of script.matchAll(INCLUDE)) {
    const fits = level < MOST_INCLUDED_LEVELS && call.trace.budget.spend("listings");
    const text = fits ? await readInput(call, file.trim()) : HOLE;
    await noteSql(call, text, dialect, level + 1);
  }
  const sql = script.replace(INCLUDE, "");
  const { statements, complete } = splitStatements(sql, dialect);
  for (const [first, ...rest] of statements) {
    const body = first?.text === "do" ? rest.find(({ type }) => type === "string") : undefined;
    if (body) await noteSql(call, body.text.replace(/^(\$\w*\$|')([^]*)\1$/, "$2"), dialect, level);
  }
  const isClear = complete && isKnown(sql) && !DYNAMIC.test(sql);
  // `\ir` names a file from the folder of the script that holds it.
  const unclear = /\\(ir|include_relative)\s/.test(sql) ? HOLE : isClear ? undefined : sql;
  noteQuery(call, { language: "sql", statements: statements.map(spelled), unclear });
}

/** Whether `noteOtherClient` may find a statement in the call. */
export function mayBeOtherClient(name: string, args: string[]): boolean {
  return (
    Object.hasOwn(STANDS_FOR, name) ||
    ADMIN.test(name) ||
    OTHER_CLIENTS.test(name) ||
    isExecuteCommand(name, args)
  );
}

/** For programs other than the clients that Belay knows in full. */
export async function noteOtherClient(call: Call): Promise<void> {
  const name = nameOf(call.name);
  const note = (...words: string[]): void =>
    noteQuery(call, { language: "sql", statements: [words.join(" ").toLowerCase()] });
  if (Object.hasOwn(STANDS_FOR, name)) {
    note(STANDS_FOR[name] ?? "", ...parseArguments(call.args, LOGIN).operands);
  } else if (ADMIN.test(name) && call.args.includes("drop")) {
    note("drop database", ...call.args.slice(call.args.indexOf("drop") + 1));
  } else if (OTHER_CLIENTS.test(name) || isExecuteCommand(name, call.args)) {
    const given = call.args.map((arg) => arg.replace(/^--[\w-]+=/, ""));
    for (const arg of given) {
      if (arg.endsWith(".sql")) await noteSql(call, await readInput(call, arg), "postgres");
      else if (/\s/.test(arg) || !isKnown(arg)) await noteSql(call, arg, "postgres");
    }
    await noteSql(call, await call.stdin.claim()(), "postgres");
  }
}

function isExecuteCommand(name: string, args: string[]): boolean {
  if (/^(prisma|wrangler)$/.test(name)) return args.includes("execute");
  return name === "bq"
    ? args.includes("query")
    : args.includes("dbshell") || args.includes("pg:psql");
}

/** A string is blanked, so that it cannot pass for a keyword. */
function spelled(tokens: Token[]): string {
  const words = tokens.map(({ type, text }) => (type === "string" ? "''" : text.toLowerCase()));
  // MySQL takes the plural too.
  return words.join(" ").replace(/^(drop(?: temporary)? table)s /, "$1 ");
}
