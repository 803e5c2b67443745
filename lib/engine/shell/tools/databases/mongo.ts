import { emit, type Call } from "../../context";
import type { Action } from "../../effects";
import { readInput } from "../../files/read";
import { HOLE, isKnown } from "../../holes";
import type { Arguments } from "../../options";
import { receive } from "../containers/inside";
import { perform, target } from "../perform";
import { acts, cannotFollow, OPAQUE, type Family } from "../spec";
import { noteQuery } from "./queries";
import { databaseIn } from "./sql-clients";

const LOGIN = "--host --port -u|--username -p|--password --authenticationDatabase --uri";
const STRING = /"[^"\\\n]*"|'[^'\\\n]*'/g;
/** The script is JavaScript, so only one chain of calls whose arguments are plain data is read. */
const CHAIN = /^(?:db|rs|sh)(?:\.\w+(?:\([^()]*\))?)+$/;
const DATA = /^(?:[\s{}[\],]|""(?:\s*:)?|[$\w]+\s*:|-?\d+(?:\.\d+)?\b|true\b|false\b|null\b)*$/;
const READS =
  /^(find|findOne|count|countDocuments|estimatedDocumentCount|distinct|limit|skip|sort|pretty|toArray|stats|status|conf|hello|isMaster|version|serverStatus|hostInfo|currentOp|getIndexes|getName|getCollection|getCollectionNames|getSiblingDB|getBalancerState|(data|storage|totalIndex|total)Size|print(Secondary)?ReplicationInfo)$/;
const CHANGES: [RegExp, { act: Action }][] = [
  [
    /^(drop|dropDatabase|remove|(delete|update|replace)(One|Many)?|findOneAnd\w+)$/,
    acts("Deletes or overwrites data in", "database", "data-loss"),
  ],
  [/^(shutdownServer|stepDown|fsyncLock)$/, acts("Interrupts", "database", "outage")],
  [
    /^(dropUser|dropAllUsers|changeUserPassword)$/,
    acts("Changes access to", "database", "lockout"),
  ],
  [
    /^(insert(One|Many)?|create(Index|Collection|User)|dropIndex|killOp)$/,
    acts("Changes", "database"),
  ],
];

export const MONGO: Family = {
  "mongosh mongo": {
    network: true,
    answers: true,
    flags: "--quiet --tls --norc --json --version",
    values: `${LOGIN} --eval -f|--file`,
    also: mongo,
  },
  "mongodump mongoexport": {
    ...acts("Exports", "database"),
    targets: [],
    network: true,
    flags: "--gzip --oplog --quiet --jsonArray --archive",
    values: `${LOGIN} -h -d|--db -c|--collection -q|--query -f|--fields --type -o|--out`,
    also: async (call, args) => {
      const fallback = call.name === "mongodump" && !args.has("--archive") ? "dump" : "-";
      const output = args.last("--archive") ?? args.last("-o") ?? fallback;
      if (output !== "-") await receive(call, output);
      return undefined;
    },
  },
  "mongostat mongotop": { network: true },
  mongorestore: {
    ...OPAQUE,
    ...acts("Restores into", "database"),
    when: { "--drop": acts("Replaces", "database", "data-loss") },
  },
};

async function mongo(call: Call, args: Arguments): Promise<undefined> {
  if (args.has("--version")) return;
  // The password is optional, so what looks like one may be the next option.
  if (args.last("-p")?.startsWith("-")) cannotFollow(call);
  if (args.operands.length > 1 || args.operands.some((it) => /\.js$|[\s(]/.test(it)))
    cannotFollow(call);
  const script = args.has("--eval") ? args.all("--eval").join(";") : await call.stdin.claim()();
  const files = [...args.all("-f"), ...args.operands.filter((it) => it.endsWith(".js"))];
  if (args.has("-f")) cannotFollow(call);
  noteScript(call, script);
  for (const file of files) noteScript(call, await readInput(call, file));
  const database = /getSiblingDB|\buse\b/.test(script) ? undefined : databaseIn(args.operands[0]);
  if (script.trim() === "" || script.includes("$where") || script.includes("$function"))
    cannotFollow(call);
  if (/system\W+(users|keys)/.test(script)) emit(call, { kind: "secret", what: "password hashes" });
  for (const line of script.replace(STRING, '""').split(";")) {
    const statement = line.trim();
    if (
      /^(show (dbs|databases|collections)|db\.(admin|run)Command\(\{ ?(ping|listDatabases): ?1 ?\}\))?$/.test(
        statement,
      )
    )
      continue;
    if (!CHAIN.test(statement)) cannotFollow(call);
    for (const [, method = "", data = ""] of statement.matchAll(/\.(\w+)\(([^()]*)/g)) {
      const action = CHANGES.find(([pattern]) => pattern.test(method))?.[1];
      const table = method === "dropDatabase" ? "*" : /^db\.(\w+)\.\w+\(/.exec(statement)?.[1];
      const targets = [target("database", database), target("table", table)];
      if (action) perform(call, action, database ? [database] : [], { targets });
      if (!DATA.test(data) || !(action ?? READS.test(method))) cannotFollow(call);
    }
  }
}

/** Each chain of calls is a statement: `db.users.drop()` is "db users drop". */
function noteScript(call: Call, script: string): void {
  const code = script
    .replace(/\.getCollection\(\s*["'](\w+)["']\s*\)|\[["'](\w+)["']\]/g, ".$1$2")
    .replace(STRING, '""')
    .replace(/\/\/.*/g, "");
  const chains = code.match(/\w+(\s*\.\s*\w+(\([^()]*\))?)+/g) ?? [];
  const statements = chains.map((it) =>
    it
      .replace(/\([^()]*\)|\s/g, "")
      .replaceAll(".", " ")
      .toLowerCase(),
  );
  const isPlain = isKnown(script) && !/\b(eval|(run|admin)Command)\b|\w\[/.test(code);
  const unclear = /\bload\(/.test(code) ? HOLE : isPlain ? undefined : script;
  noteQuery(call, { language: "mongo", statements, unclear });
}
