// Which server a database client connects to, whether an option, an address or a variable says so.
import type { Call } from "../../context";
import { ofKind, targetsOf } from "../../effects";
import { isKnown } from "../../holes";
import { actsAt, destinationsOf, LOCALHOST, nameOrNull } from "../../places";

interface Client {
  programs: RegExp;
  port: string;
  portOption: RegExp;
  /** The variables that name the host and the port. */
  variables?: [string, string];
}

const CLIENTS: Client[] = [
  {
    programs:
      /^(psql|pg_(dump|dumpall|restore)|(create|drop)(db|user)|(vacuum|reindex|cluster)db)$/,
    port: "5432",
    portOption: /^(?:-p|--port=?)(.*)/s,
    variables: ["PGHOST", "PGPORT"],
  },
  {
    programs: /^(mysql|mariadb)/,
    port: "3306",
    portOption: /^(?:-P|--port=?)(.*)/s,
    variables: ["MYSQL_HOST", "MYSQL_TCP_PORT"],
  },
  { programs: /^(redis|valkey)-cli$/, port: "6379", portOption: /^-p()$/ },
  { programs: /^mongo/, port: "27017", portOption: /^--port=?(.*)/s },
];
const ANY_CLIENT = new RegExp(CLIENTS.map(({ programs }) => programs.source).join("|"));
const ADDRESS = /^(?:--?\w+=|-d)?[\w+]+:\/\/(?:[^/?]*@)?([^/?]*)/;
/** These take the server from a file, or give it in a form that is not read here. */
const INDIRECT =
  /^(?:--?\w+=|-d)?(?:\w+ ?= ?\S+ +)*(service|hostaddr) ?=|:\/\/.*[?&](host|port|service)|^--(defaults|login-path)|^-[a-gi-zA-Z]+h/;
const SERVER_WIDE =
  /^((create|alter|drop|rename) (user|role|group|system|tablespace)|grant|revoke|set (global|persist|password)|shutdown|kill|purge|reset|flush|(start|stop) (slave|replica))\b|\bpg_\w*(backend|reload|promote|replication|wal)\w* \(/;
const LOOPBACK = /^(localhost|127\.0\.0\.1|\[?::1\]?|\/.*|)$/;

/** Call it once a client's effects are known. They are those of the trace from `first` on. */
export function noteServer(call: Call, first: number): void {
  if (!ANY_CLIENT.test(call.name)) return;
  const client = CLIENTS.find(({ programs }) => programs.test(call.name));
  if (!client || call.by?.destinations) return;
  const targets = ofKind(call.trace.effects.slice(first), "act").flatMap(targetsOf);
  const [database = null, other] = new Set(
    targets.filter(({ kind }) => kind === "database").map(({ name }) => name),
  );
  const part = other === undefined && database !== "*" && !reachesFurther(call) ? database : null;
  actsAt(call, { kind: "host", name: serverOf(client, call), part });
}

/** Whether it changes more of the server than the database that it connects to. */
function reachesFurther({ by }: Call): boolean {
  return (by?.queries ?? []).some(({ statements }) =>
    statements.some((it) => SERVER_WIDE.test(it)),
  );
}

function serverOf(
  { port, portOption, variables }: Client,
  { args, scope, name, by }: Call,
): string | null {
  // Another machine may well set the host, but it is taken not to set these.
  const isAway = destinationsOf(by?.parent).length > 0;
  const rarelySet = (variable: string): string | undefined =>
    scope.get(variable)?.find((it) => !isAway || isKnown(it));
  const hostVariable = variables && scope.get(variables[0])?.[0];
  const portVariable = variables && rarelySet(variables[1]);
  const isRedirected = ["PGSERVICE", "PGHOSTADDR"].some(rarelySet);
  if (isRedirected || args.some((it) => INDIRECT.test(it) || !isKnown(it))) return null;

  const settings = args.filter((it) => /^(--?\w+=|-d)?\w+ ?=/.test(it)).join(" ");
  const addresses = args.flatMap((it) => ADDRESS.exec(it)?.[1] ?? []);
  const given = (option: RegExp, key: string): string[] => [
    ...args.flatMap(
      (word, at) =>
        option
          .exec(word)
          ?.slice(1)
          .map((it) => it || (args[at + 1] ?? "")) ?? [],
    ),
    ...[...settings.matchAll(new RegExp(`(?<!-)\\b${key} ?= ?'?([^\\s']+)`, "g"))].map(
      (it) => it[1] ?? "",
    ),
  ];
  const hosts = [
    ...given(/^(?:-h|--host=?)(.*)/s, "host"),
    ...addresses.map((it) => it.replace(/:\d+$/, "")),
  ];
  // MySQL's option files may name a host, and mongo takes one as its first operand.
  const usual = /^(mysql|mariadb|mongo)/.test(name) ? undefined : LOCALHOST;
  const [host = hostVariable ?? usual, ...others] = new Set(hosts);
  if (host === undefined || others.length > 0 || host.includes(",")) return null;
  if (!LOOPBACK.test(host)) return nameOrNull(host.toLowerCase());

  // Another port on this machine is often a tunnel.
  const ports = [
    ...given(portOption, "port"),
    ...addresses.flatMap((it) => /:(\d+)$/.exec(it)?.[1] ?? []),
  ];
  const other = [...ports, portVariable].find((it) => it !== undefined && it !== port);
  return nameOrNull(other === undefined ? LOCALHOST : `${LOCALHOST}:${other}`);
}
