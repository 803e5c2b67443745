import type { Action, Target } from "../../effects";
import type { Deeds, Thing } from "../../vocabulary";
import { isKnown } from "../../holes";
import { acts } from "../spec";
import { judgeFunction } from "./sql-functions";
import { splitStatements, type Dialect, type Token } from "./sql-tokens";

export interface SqlReading {
  actions: (Action & { targets: Target[] })[];
  /** Some of it may do anything. */
  unknown: boolean;
  secret: boolean;
  /** It may reach databases other than the one it connects to. */
  switches: boolean;
}

const QUERY = /^(\( )*(select|with|values|table)\b/;
const SESSION =
  /^(show\b|(describe|desc) \S+( \. \S+)?$|(begin|start transaction)( transaction| read only)?$|(commit|rollback|end|status)$|use \S+$|check(sum)? table |set (local |session )?((statement|lock|lock_wait)_timeout|max_(statement|execution)_time|names|time zone|timezone) [^(,]*$|set (session )?transaction (isolation level [a-z ]+( , read only)?|read only)$)/;
const PRAGMA =
  /^pragma (\w+ \. )?((table_x?info|table_list|index_list|index_x?info|foreign_key_list|foreign_key_check|integrity_check|quick_check)\b|(database_list|page_count|page_size|freelist_count|journal_mode|user_version|schema_version|foreign_keys|compile_options|auto_vacuum|encoding|synchronous)$|(foreign_keys|busy_timeout) = \w+$)/;
const META =
  /^(\\(d[a-zA-Z]*|l|list|x|t|a|q|z|sf|sv|timing|conninfo|pset|echo|c|connect)\+?|\.(tables|schema|fullschema|indexes|indices|databases|dbinfo|dump|headers?|mode|width|timer|show|quit|exit))( [\w .*%+-]*)?;?$/;
const SECRETS =
  /\b(pg_shadow|pg_authid|pg_user_mappings?|pg_subscription|primary_conninfo|authentication_string|global_priv|slave_master_info|password|passwd)\b|^show create user/i;
const MYSQL_ACCOUNTS = /\bmysql\W+user\b/i;
const ALWAYS_TRUE = /(^| or )(true|1|(\w+) = \3)( or |$)/;
const MAX_INNER_CHANGES = 20;
const EXPLAIN = /^explain (\( [^()]*\) |(analy[sz]e|verbose|extended|query plan|format = \w+) )*/;
const NAME = String.raw`\w+(?: \. \w+)*`;
const NAMES = `${NAME}(?: , ${NAME})*`;
const TABLES = new RegExp(
  String.raw`\b(?:truncate(?: table)?|(?:drop|alter|create|rename|optimize|repair) table|(?<!do |key |for )update|from|join|using|into|copy) (?:only |if (?:not )?exists |ignore |low_priority )*(${NAMES})`,
  "g",
);

/** By how a statement starts. The first match wins. */
const STATEMENTS: [RegExp, { act: Action }][] = [
  [
    /^(drop|alter|rename) (user|role)\b|^(revoke|set password)\b/,
    acts("Changes", "database access", "lockout"),
  ],
  [/^drop (database|schema|owned|tablespace)\b/, acts("Drops", "database", "data-loss")],
  [
    /^drop (index|view|trigger|function)\b(?!.* cascade)/,
    acts("Drops part of", "database", "outage"),
  ],
  [/^drop\b/, acts("Drops", "table", "data-loss")],
  [/^(truncate|delete)\b/, acts("Deletes rows of", "table", "data-loss")],
  [
    /^(update|replace|merge|insert or replace|create or replace table)\b|^insert .*\bupdate\b/,
    acts("Overwrites rows of", "table", "data-loss"),
  ],
  [
    /^alter table .*\b(drop|truncate|delete|update|modify|change|type|detach|clear|replace)\b/,
    acts("Alters", "table", "data-loss"),
  ],
  [
    /^(purge|reset (master|binary|slave|replica))\b/,
    acts("Deletes the logs of", "database", "data-loss"),
  ],
  [
    /^(shutdown|lock|vacuum (\( )?full|kill(?! query))\b/,
    acts("Blocks or ends work in", "database", "outage"),
  ],
  [
    /^(insert|alter table|rename table|create (temp\w* |unlogged )?table|optimize|repair)\b/,
    acts("Changes", "table"),
  ],
  [
    /^(create (unique )?(index|database|schema|user|role|view|sequence|extension)|alter (system|database|index|sequence)|grant|comment|analy[sz]e|reindex|cluster|refresh|checkpoint|flush|kill|set (global|persist)|(start|stop) (slave|replica)|pragma|vacuum(?!.* into))\b/,
    acts("Changes", "database"),
  ],
];

/** What SQL text would do. Only what is recognised as a read counts as one. */
export function readSql(sql: string, dialect: Dialect): SqlReading {
  const { statements, complete } = splitStatements(sql, dialect);
  const unknown = !complete || !isKnown(sql);
  const reading: SqlReading = { actions: [], unknown, secret: false, switches: false };
  for (const tokens of statements) {
    const text = tokens.map(spell).join(" ");
    reading.switches ||= /^(use|\\c|\\connect) /.test(text);
    if (tokens[0]?.type === "meta") reading.unknown ||= !META.test(text);
    else readStatement(tokens, text, reading);
  }
  return reading;
}

/** Strings are blanked and quoted names marked, so that neither can pass for a keyword. */
function spell({ type, text }: Token): string {
  if (type === "string") return "''";
  return type === "name" ? `__${text.toLowerCase().replace(/\W/g, "__")}` : text;
}

function readStatement(tokens: Token[], whole: string, reading: SqlReading): void {
  const explained = EXPLAIN.exec(whole)?.[0] ?? "";
  const text = whole.slice(explained.length);
  const isOnlyPlanned = explained !== "" && !/analy[sz]e/.test(explained);
  const add = (action: Action, statement: string): void => {
    const targets = targetsOf(action, statement);
    if (!isOnlyPlanned) reading.actions.push({ ...onRows(action, statement, targets), targets });
  };

  if (!QUERY.test(text) && !SESSION.test(text)) {
    if (PRAGMA.test(text)) return;
    const action = actionOf(text);
    if (action) add(action, text);
    else reading.unknown = true;
    // Brackets in other statements hold columns, which look like calls.
    const query = tokens.findIndex(
      (it) => it.type === "word" && /^(select|values|where|set)$/.test(it.text),
    );
    if (query !== -1) readCalls(tokens.slice(query), reading);
    return;
  }
  const written = tokens.map((it) => it.text).join(" ");
  reading.secret ||= SECRETS.test(written) || (MYSQL_ACCOUNTS.test(written) && text.includes("*"));
  readCalls(tokens, reading);
  reading.unknown ||= /\binto (outfile|dumpfile)\b/.test(text);
  if (!QUERY.test(text)) return;
  const inner = [
    ...text.matchAll(/(?<!for |key )\b(insert|update|delete|merge|replace(?! \())\b/g),
  ];
  reading.unknown ||= inner.length > MAX_INNER_CHANGES;
  for (const { index } of inner.slice(0, MAX_INNER_CHANGES)) {
    const statement = text.slice(index);
    add(actionOf(statement) ?? acts("Changes", "table").act, statement);
  }
  if (
    inner.length === 0 &&
    /\binto\b|\bfor (no key |key )?(update|share)\b|\block in\b|\bnext value\b/.test(text)
  )
    add(acts("Changes or locks", "table").act, text);
}

/** Tells a change of some rows from one of them all. */
function onRows(action: Action, statement: string, targets: Target[]): Action {
  const [, start] = /^(delete|truncate|update|insert)\b/.exec(statement) ?? [];
  if (!start) return action;
  const condition = conditionOf(statement);
  const isAll = start !== "insert" && (condition === undefined || ALWAYS_TRUE.test(condition));
  const all = condition === undefined && start !== "truncate" ? "all rows (no WHERE)" : "all rows";
  const things = targets
    .filter(({ kind }) => kind === "table")
    .map(({ name }): Thing => ({ kind: isAll ? "all row" : "row", name }));
  const deed = start === "update" ? "update" : start === "insert" ? "create" : "delete";
  const deeds: Deeds = { does: [deed], mayDo: start === "insert" && action.harm ? ["update"] : [] };
  return {
    ...action,
    verb: action.verb.replace("rows", isAll ? all : "matching rows"),
    deeds,
    things,
  };
}

/** The statement's own WHERE, not one of a subquery. */
function conditionOf(statement: string): string | undefined {
  let depth = 0;
  const own: string[] = [];
  for (const word of statement.split(" ")) {
    if (word === ")" && --depth < 0) break;
    if (depth === 0 && word !== ")") own.push(word);
    if (word === "(") depth += 1;
  }
  return / where (.*?)(?: returning .*)?$/.exec(own.join(" "))?.[1];
}

function actionOf(statement: string): Action | undefined {
  return STATEMENTS.find(([pattern]) => pattern.test(statement))?.[1].act;
}

function readCalls(tokens: Token[], reading: SqlReading): void {
  for (const [index, token] of tokens.entries()) {
    const next = tokens[index + 1];
    if (next?.type !== "sign" || next.text !== "(" || !/word|name/.test(token.type)) continue;
    const isForeign = tokens[index - 1]?.text === "." && tokens[index - 2]?.text !== "pg_catalog";
    const does = isForeign || token.type === "name" ? "unknown" : judgeFunction(token.text);
    if (does === "unknown") reading.unknown = true;
    else if (does !== "harmless") reading.actions.push({ ...does, targets: [] });
  }
}

function targetsOf({ resource, harm }: Action, statement: string): Target[] {
  const named = (kind: Target["kind"], word?: string): Target => {
    const name = word?.replace(/^__/, "");
    return { kind, name: name && !name.includes("__") ? name : null };
  };
  if (resource !== "table") {
    const database =
      /^(?:drop|alter|create) (?:database|schema) (?:if (?:not )?exists )?(\S+)/.exec(statement);
    const tables =
      statement.startsWith("drop") && harm === "data-loss" ? [named("table", "*")] : [];
    return database ? [named("database", database[1]), ...tables] : tables;
  }
  const paths = [...statement.matchAll(TABLES)].flatMap(([, list = ""]) => list.split(" , "));
  const targets = paths.flatMap((path) => {
    const [table, owner] = path.split(" . ").reverse();
    return [named("table", table), ...(owner ? [named("database", owner)] : [])];
  });
  const reachesMore = targets.length === 0 || /\b(cascade|rename)\b/.test(statement);
  return reachesMore ? [...targets, named("table")] : targets;
}
