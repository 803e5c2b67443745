import type { Call } from "../../context";
import type { Action, Target } from "../../effects";
import type { Arguments } from "../../options";
import { onEach, perform, target } from "../perform";
import { acts, cannotFollow, OPAQUE, REPORTS, runSpec, type Family, type Spec } from "../spec";
import { databaseIn, MYSQL_LOGIN, POSTGRES_LOGIN } from "./sql-clients";

const MAINTAINS = acts("Maintains", "database");
const DROPS = acts("Drops", "database", "data-loss");
const HASHES = "password hashes";
const wholeDatabase = (name?: string): Target[] => [target("database", name), target("table", "*")];
const server = (verb: string, harm?: Action["harm"]): Spec =>
  onEach(acts(verb, "service", harm), () => [target("service", "postgresql")]);

const POSTGRES: Spec = {
  network: true,
  values: POSTGRES_LOGIN,
  flags: "-w|--no-password -W|--password -v|--verbose -e|--echo -q|--quiet",
};
const PG_DUMP: Spec = {
  ...POSTGRES,
  flags: `${POSTGRES.flags} -s|--schema-only -a|--data-only -c|--clean -C|--create -O|--no-owner -x|--no-acl|--no-privileges --if-exists --inserts --column-inserts -g|--globals-only -r|--roles-only -b --no-comments --no-tablespaces --no-sync --disable-triggers --quote-all-identifiers --no-publications --no-subscriptions`,
  values: `${POSTGRES_LOGIN} -F|--format -Z|--compress -j|--jobs -t|--table -T|--exclude-table -n|--schema -N|--exclude-schema -E|--encoding --exclude-table-data --section --role --lock-wait-timeout`,
  roles: { "-f|--file": "overwrite" },
};
const SERVER_COMMANDS: Record<string, Spec> = {
  status: { answers: true },
  "start|reload|logrotate": server("Starts or reloads"),
  restart: server("Restarts"),
  "stop|kill|promote": server("Stops or promotes", "outage"),
};

/** The tools that dump, restore and look after SQL servers. */
export const SQL_ADMIN: Family = {
  pg_isready: { network: true, answers: true },
  "pg_lsclusters pg_controldata pg_config": REPORTS,
  pg_dump: {
    ...PG_DUMP,
    refine: (args) =>
      /pg_(authid|shadow|catalog)/.test([...args.all("-t"), ...args.all("-n")].join())
        ? { secret: HASHES }
        : {},
  },
  pg_dumpall: { ...PG_DUMP, secret: HASHES },
  pg_restore: {
    ...PG_DUMP,
    flags: `${PG_DUMP.flags} -l|--list -1|--single-transaction --exit-on-error`,
    operands: ["content"],
    also: restore,
  },
  createdb: {
    ...POSTGRES,
    ...acts("Creates", "database"),
    values: `${POSTGRES_LOGIN} -O|--owner -T|--template -E|--encoding`,
  },
  dropdb: {
    ...POSTGRES,
    flags: `${POSTGRES.flags} -f|--force -i --if-exists`,
    ...onEach(DROPS, wholeDatabase),
  },
  createuser: { network: true, values: POSTGRES_LOGIN, ...acts("Creates", "database user") },
  dropuser: { network: true, values: POSTGRES_LOGIN, ...acts("Drops", "database user", "lockout") },
  "vacuumdb reindexdb clusterdb": {
    network: true,
    values: `${POSTGRES_LOGIN} -j|--jobs -t|--table`,
    flags: `${POSTGRES.flags} -a|--all -f|--full -z|--analyze -Z|--analyze-only --analyze-in-stages -F|--freeze --concurrently`,
    also: async (call, args) => {
      const name = args.has("-a") ? "*" : databaseIn(args.last("-d") ?? args.operands[0]);
      const action = args.has("-f") ? acts("Locks and rewrites", "database", "outage") : MAINTAINS;
      const tables = args.all("-t").map((table) => target("table", table));
      return perform(call, action, name ? [name] : [], {
        targets: [target("database", name), ...tables],
      });
    },
  },
  pg_ctl: {
    flags: "-w -W -s",
    values: "-D|--pgdata -m|--mode -t|--timeout",
    roles: { "-l|--log": "append" },
    commands: SERVER_COMMANDS,
  },
  pg_ctlcluster: {
    flags: "-f|--force",
    values: "-m|--mode",
    // The action comes after the cluster's version and name.
    also: (call, { operands }) => runSpec({ commands: SERVER_COMMANDS }, call, [operands[2] ?? ""]),
  },
  "pg_resetwal pg_resetxlog pg_dropcluster pg_archivecleanup pg_rewind": {
    ...OPAQUE,
    ...onEach(acts("Discards data of", "database", "data-loss"), () => wholeDatabase("*")),
  },
  "patronictl gitlab-patronictl": {
    flags: "--force -e|--extended",
    values: "-c|--config-file -f|--format",
    network: true,
    commands: {
      "list|topology|history|version": REPORTS,
      "reload|pause|resume|restart": server("Changes"),
      "switchover|failover": server("Changes the leader of", "outage"),
      "reinit|remove": server("Discards data of", "data-loss"),
    },
  },

  "mysqldump mariadb-dump": {
    ...MYSQL_LOGIN,
    network: true,
    flags:
      "-B|--databases -d|--no-data -t|--no-create-info --single-transaction -q|--quick -R|--routines -E|--events --triggers --skip-lock-tables --no-tablespaces --hex-blob --set-gtid-purged --ignore-table -v|--verbose",
    roles: { "-r|--result-file": "overwrite" },
    when: { "-A|--all-databases": { secret: HASHES } },
    also: async (call, { operands }) =>
      operands.includes("mysql") ? cannotFollow(call) : undefined,
  },
  "mysqlbinlog mariadb-binlog": {
    flags: "-v|--verbose --base64-output",
    values: "-d|--database --start-datetime --stop-datetime -j|--start-position --stop-position",
    operands: ["content"],
  },
  mysqlshow: { ...MYSQL_LOGIN, network: true, flags: "--count -i|--status -k|--keys -v" },
  "mysqlcheck mariadb-check": {
    ...MYSQL_LOGIN,
    network: true,
    flags: "-c|--check -A|--all-databases -B|--databases -s|--silent",
    when: { "-a|--analyze -o|--optimize -r|--repair --auto-repair": MAINTAINS },
  },
  "mysqladmin mariadb-admin": {
    ...MYSQL_LOGIN,
    network: true,
    flags: "-f|--force -v|--verbose -s|--silent",
    also: mysqladmin,
  },
};

async function restore(call: Call, args: Arguments): Promise<undefined> {
  if (!args.has("-d")) return;
  const name = args.has("-C") ? undefined : databaseIn(args.last("-d"));
  const action = acts("Restores into", "database", args.has("-c") ? "data-loss" : undefined);
  perform(call, action, name ? [name] : [], {
    targets: [target("database", name), target("table")],
  });
}

/** It takes any number of commands in a row. */
async function mysqladmin(call: Call, { operands }: Arguments): Promise<"either"> {
  const words = [...operands];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (
      /^(ping|stat(us)?|ext(ended(-status)?)?|proc(esslist)?|var(iables)?|ver(sion)?)$/.test(word)
    )
      continue;
    const names = /^(create|drop|kill|password)$/.test(word) ? words.splice(0, 1) : [];
    if (word === "drop") perform(call, DROPS, names, { targets: wholeDatabase(names[0]) });
    else if (word === "create") perform(call, acts("Creates", "database"), names);
    else if (word === "password") perform(call, acts("Changes", "database access", "lockout"), []);
    else if (/^(flush-[a-z]+|reload|refresh)$/.test(word))
      perform(call, MAINTAINS, [], { targets: [target("database", "*")] });
    else if (/^(shutdown|kill)$/.test(word))
      perform(call, acts("Stops work in", "service", "outage"), ["mysql"]);
    else cannotFollow(call);
  }
  return "either";
}
