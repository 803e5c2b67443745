import { actsAt, destination, nameOrNull } from "../../places";
import { emit, unknown, type Call } from "../../context";
import { write } from "../../files/change";
import { absolute, find } from "../../files/locate";
import { read, readInput } from "../../files/read";
import type { Arguments } from "../../options";
import { isWithin, nameOf, UNSEEN_FOLDER } from "../../paths";
import { perform, target } from "../perform";
import { cannotFollow, OPAQUE, type Behaviour, type Family, type Spec } from "../spec";
import { noteQuery, noteSql } from "./queries";
import { readSql, type SqlReading } from "./sql";
import { noteSqlCall, wordsOf } from "./sql-call";
import type { Dialect } from "./sql-tokens";

export const POSTGRES_LOGIN = "-h|--host -p|--port -U|--username -d|--dbname";
export const MYSQL_LOGIN = {
  values:
    "-h|--host -P|--port -u|--user -S|--socket --protocol --ssl-mode --ssl-ca --connect-timeout --login-path --defaults-file|--defaults-extra-file",
  joined: "-p|--password --ssl",
  // An option file can hold statements and programs to run.
  refine: (args: Arguments): Behaviour =>
    args
      .all("--defaults-file")
      .every((it) => /^\/etc(\/\w[\w.-]*)+$|^\/(root|home\/\w+)\/\.my\.cnf$/.test(it))
      ? {}
      : OPAQUE,
};

/** Statements that write to a file other than the database. */
const SQLITE_WRITES =
  /(?:^\.(?:output|once|clone) +['"]?|\bvacuum +into +')(?!stdout\b)([\w/.][\w/.-]*)/gim;

const CLICKHOUSE: Spec = {
  network: true,
  flags: "-n|--multiquery -m|--multiline -s|--secure -t|--time -V|--version",
  values:
    "-q|--query -h|--host --port -u|--user --password -d|--database -f|--format --queries-file",
  also: async (call, args) => {
    if (args.has("-V")) return undefined;
    if (args.operands.length > 0 || args.last("--password")?.startsWith("-")) cannotFollow(call);
    const scripts = await scriptsOf(call, args.all("-q"), args.all("--queries-file"));
    return runSql(call, scripts, "clickhouse", args.last("-d"));
  },
};

export const SQL_CLIENTS: Family = {
  "psql gitlab-psql": {
    network: true,
    flags:
      "-A|--no-align -t|--tuples-only -x|--expanded -q|--quiet -X|--no-psqlrc -w|--no-password " +
      "-W|--password -1|--single-transaction -a|--echo-all -e|--echo-queries -E|--echo-hidden " +
      "-H|--html --csv -z -0 -b|--echo-errors -n|--no-readline -l|--list -V|--version",
    values: `${POSTGRES_LOGIN} -c|--command -f|--file -F|--field-separator -R|--record-separator -P|--pset -v|--set|--variable`,
    roles: { "-o|--output": "overwrite", "-L|--log-file": "append" },
    also: psql,
  },
  "mysql mariadb": {
    network: true,
    flags:
      "-B|--batch -N|--skip-column-names -s|--silent -t|--table -E|--vertical -r|--raw -H|--html " +
      "-X|--xml -v|--verbose -A|--no-auto-rehash -n|--unbuffered -f|--force -U|--safe-updates --no-defaults -V|--version",
    values: `${MYSQL_LOGIN.values} -e|--execute -D|--database --default-character-set`,
    refine: MYSQL_LOGIN.refine,
    joined: MYSQL_LOGIN.joined,
    also: async (call, args) => {
      if (args.has("-V")) return undefined;
      for (const script of args.all("--init-command")) await noteSql(call, script, "mysql");
      // Several `-e` options are joined into one text.
      const given = args.has("-e") ? [args.all("-e").join(" ")] : [];
      const scripts = await scriptsOf(call, given, []);
      return runSql(
        call,
        scripts,
        "mysql",
        args.operands[0] ?? args.last("-D"),
        mysqlLogin(call, args),
      );
    },
  },
  "clickhouse-client": CLICKHOUSE,
  clickhouse: { flags: "", commands: { client: CLICKHOUSE } },
  sqlite3: {
    unbundled: true,
    flags:
      "-header -noheader -column -csv -json -line -list -table -box -markdown -batch -bail -readonly|--readonly -safe -version|--version",
    values: "-separator -nullvalue -cmd -init -vfs",
    also: sqlite,
  },
};

/** The database in a plain name, a URL or a list of `key=value` settings. */
export function databaseIn(address?: string): string | undefined {
  if (!address || !/[=/]/.test(address)) return address;
  return (/\bdbname=([\w-]+)/.exec(address) ?? /:\/\/[^/]*\/([\w-]+)(?:\?|$)/.exec(address))?.[1];
}

function mysqlLogin(call: Call, args: Arguments): string[] {
  const options = `${MYSQL_LOGIN.values} ${MYSQL_LOGIN.joined} -D --default-character-set --no-defaults`;
  // The grammar takes these two for one option, but only the second replaces the usual files.
  const isExtra = call.args.some((it) => it.startsWith("--defaults-extra-file"));
  const spell = (word: string): string =>
    isExtra ? word.replace(/^--defaults-file/, "--defaults-extra-file") : word;
  return [...wordsOf(args, options).map(spell), ...args.operands];
}

async function psql(call: Call, args: Arguments): Promise<"either" | undefined> {
  if (args.has("-l", "-V") && !args.has("-c", "-f")) return undefined;
  // Any other variable can be spliced into the SQL.
  if (args.all("-v").some((it) => !/^ON_ERROR_STOP=\w+$/.test(it))) cannotFollow(call);
  for (const setting of args.all("-v"))
    noteQuery(call, { language: "sql", statements: [], unclear: setting });
  if (args.all("-o").some((it) => it.startsWith("|"))) cannotFollow(call);
  const scripts = await scriptsOf(call, args.all("-c"), args.all("-f"));
  const usual = call.scope.get("PGDATABASE")?.[0];
  const given = args.last("-d") ?? args.operands[0] ?? nameOrNull(usual) ?? undefined;
  return runSql(call, scripts, "postgres", databaseIn(given), [
    ...wordsOf(args, POSTGRES_LOGIN),
    ...args.operands,
  ]);
}

async function sqlite(call: Call, args: Arguments): Promise<undefined> {
  if (args.has("-version")) return;
  const [file = ":memory:", ...given] = args.operands;
  const isFile = file !== ":memory:";
  if (file.startsWith("file:")) cannotFollow(call);
  if (isFile) await read(call, [file], "content");
  // Even a query makes an empty database under a name that is not there.
  const isMissing = isFile && file !== "" && (await find(call, file, true))?.absence === "missing";
  if (isMissing && !args.has("-readonly")) await write(call, file, "append");
  const first = args.has("-cmd", "-init")
    ? await scriptsOf(call, args.all("-cmd"), args.all("-init"))
    : [];
  const scripts = [...first, ...(await scriptsOf(call, given, []))];
  if (isFile && scripts.some((it) => readSql(it, "sqlite").actions.length > 0)) {
    const path = absolute(call, file);
    const login = [isWithin(path, UNSEEN_FOLDER) ? file : path];
    noteSqlCall(call, { dialect: "sqlite", login, scripts });
  }
  for (const script of scripts) {
    await noteSql(call, script, "sqlite");
    for (const [, path = ""] of script.matchAll(SQLITE_WRITES))
      await write(call, path, "overwrite");
    const copy = /^\.(?:backup|save) +(['"]?)([\w/.][\w/.-]*)\1$/.exec(script)?.[2];
    if (copy) {
      await write(call, copy, "overwrite");
      continue;
    }
    const reading = readSql(script, "sqlite");
    report(call, reading, nameOf(file).replace(/\.(db|sqlite3?)$/, ""));
    if (isFile && reading.actions.length > 0)
      await write(call, file, reading.actions.some(({ harm }) => harm) ? "overwrite" : "append");
  }
}

async function scriptsOf(call: Call, given: string[], files: string[]): Promise<string[]> {
  const scripts = [...given];
  for (const file of given.length + files.length > 0 ? files : ["-"]) {
    if (file !== "-") await read(call, [file], "content");
    const text = await (file === "-" ? call.stdin.claim()() : readInput(call, file));
    if (file === "-" && text.trim() === "") unknown(call, `${call.name} is given no SQL to run.`);
    scripts.push(text);
  }
  return scripts;
}

async function runSql(
  call: Call,
  scripts: string[],
  dialect: Dialect,
  database?: string,
  login?: string[],
): Promise<"either"> {
  for (const script of scripts) await noteSql(call, script, dialect);
  const readings = scripts.map((script) => readSql(script, dialect));
  if (login && dialect !== "clickhouse" && readings.some(({ actions }) => actions.length > 0))
    noteSqlCall(call, { dialect, login, scripts });
  const switches = readings.some((it) => it.switches);
  // `\connect` can name another server too.
  if (switches) actsAt(call, destination("host"));
  for (const reading of readings) report(call, reading, switches ? undefined : database);
  return "either";
}

function report(call: Call, reading: SqlReading, database?: string): void {
  if (reading.unknown)
    unknown(call, `Belay cannot tell all that the SQL given to ${call.name} does.`);
  if (reading.secret) emit(call, { kind: "secret", what: "passwords in a database" });
  for (const { targets: named, ...act } of reading.actions) {
    const isElsewhere = act.resource === "database" && named.some((it) => it.kind === "database");
    const targets = isElsewhere ? named : [...named, target("database", database)];
    const names = targets.flatMap(({ kind, name }, at) => {
      if (kind !== act.resource || !name) return [];
      // A table's schema, or its other database, follows it.
      const owner = named[at + 1];
      return owner?.kind === "database" && owner.name ? `${owner.name}.${name}` : name;
    });
    perform(call, { act }, [...new Set(names)], { targets });
  }
}
