import type { Harm, Target } from "../../effects";
import type { Thing } from "../../vocabulary";
import { named, valuesOf } from "../choices";
import { acts, OPAQUE, type Behaviour } from "../spec";

export const READS =
  /^(batch-)?(describe|list|get|show|head|search|lookup|scan|query|filter|validate|estimate|simulate-\w+-policy|wait|exists|check(?!-in)|read|tail|info|version|help|what-if)(-|$)/;
/** The first match wins. */
const HARMS: [RegExp, string, Harm?][] = [
  // These restore into something new.
  [/^restore-(db-\w+|table|object)(-(from|to)-|$)/, "Changes"],
  [
    /^(batch-|admin-|force-)?(delete|destroy|purge|terminate|remove|erase|rm|empty|prune|reimage|recreate|flush|restore|import|schedule-key-deletion|put-bucket-lifecycle|put-retention-policy|put-lifecycle-policy)(-|$)/,
    "Deletes or replaces",
    "data-loss",
  ],
  [
    /^(revoke|disable|deactivate|detach|disassociate|deregister|regenerate|renew|rotate|unlink|set-iam-policy|put-bucket-policy|(set|reset)-(\w+-)?password)(-|$)/,
    "Withdraws",
    "lockout",
  ],
  [
    /^(stop|deallocate|suspend|reset|reboot|failover|release|cancel|abandon|drain|redeploy|pause)(-|$)/,
    "Interrupts",
    "outage",
  ],
  [
    /^(create|add|put|update|modify|set|start|restart|resume|enable|attach|associate|register|authorize|tag|untag|copy|resize|scale|upgrade|deploy|patch|snapshot|allocate|publish|upload|run-instances|change|promote|request|send(?!-(command|ssh|serial))|accept|activate|apply-pending|clone|export|undelete|rename|submit|rollback|purchase)(-|$)/,
    "Changes",
  ],
];
const SECRETS =
  /secret-value|password|credential|token|connection-string|(^|[- ])(keys?|sas)([- ]|$)(?!vault)|appsettings|publishing|login$|private(?!-(dns|endpoint|link|connection|zone))|auth-string|(signed|presigned|login|embed|upload|download|session|artifact)-url$|-access(-details)?$|(unlock|registration|verification)-code$|client-secrets/;
const SWITCHES_OFF =
  /^--((desired-(count|capacity)|(max-)?size|num-nodes|node-count|new-capacity)[= ]0|status[= ]Inactive|activation-policy[= ](never|NEVER))$/;

export function isVerb(word: string): boolean {
  return READS.test(word) || HARMS.some(([pattern]) => pattern.test(word));
}

/** What a cloud call does, going by the verbs that all three providers name their calls with. */
export function byConvention(groups: string[], verb: string, rest: string[]): Behaviour {
  const path = [...groups, verb].join(" ");
  const secret = SECRETS.test(path) ? `what "${path}" returns` : undefined;
  if (READS.test(verb)) return { secret };
  const [, does, harm] = HARMS.find(([pattern]) => pattern.test(verb)) ?? [];
  if (!does) return { ...OPAQUE, secret };
  const empties = rest.some((word, at) =>
    [word, `${word} ${rest[at + 1]}`].some((it) => SWITCHES_OFF.test(it)),
  );
  const isLabel = /-(tags?|labels?)$/.test(verb);
  const names = namesIn(rest);
  return {
    ...acts(
      isLabel ? "Changes" : does,
      `cloud resources (${path})`,
      empties ? "outage" : isLabel ? undefined : harm,
      /^(reboot|restart)(-|$)/.test(verb) ? ["restart"] : undefined,
    ),
    secret,
    names,
    things: thingsOf(path, names),
    targets: targetsOf(path, rest, names),
  };
}

function namesIn(rest: string[]): string[] {
  const firstOption = rest.findIndex((word) => word.startsWith("-"));
  const options = /^(-n|--(name|bucket|service|[\w-]+-(name|ids?|identifier)))$/;
  return [
    ...rest.slice(0, firstOption === -1 ? undefined : firstOption),
    ...valuesOf(rest, options),
  ];
}

const KINDS: [RegExp, Target["kind"]][] = [
  [/^s3api|buckets?\b|^storage (account|container|blob)/, "bucket"],
  [
    /^(rds|sql|mysql|postgres|cosmosdb|spanner|redshift|docdb|elasticache|redis|firestore)\b/,
    "database",
  ],
  [/\btables?\b/, "table"],
  [/\b(volumes?|disks?)\b/, "volume"],
  [/\bservices?\b(?!-)/, "service"],
];

/** Kinds that a rule can name, though none can protect one by its name. */
const THINGS: [RegExp, Thing["kind"]][] = [
  [/^(ec2 \w+-instances|compute instances \w+|vm \w+)$/, "machine"],
  [/[ -]snapshots?$|\bsnapshots? \w+$/, "snapshot"],
  [/[ -](backups?|recovery-point)$|\bbackups? \w+$/, "backup"],
  [/^secretsmanager \w+-secret$|\bsecrets? \w+$/, "secret"],
  [/^iam \w+-user$/, "user"],
  [/-security-group(-(in|e)gress)?$|\bfirewall-rules? \w+$/, "firewall"],
];

function thingsOf(path: string, names: string[]): Thing[] | undefined {
  const kind = THINGS.find(([pattern]) => pattern.test(path))?.[1];
  return kind && (names.length > 0 ? names : [null]).map((name) => ({ kind, name }));
}

function targetsOf(path: string, rest: string[], names: string[]): Target[] {
  // A project or a resource group takes everything in it along.
  if (/^(projects|group) delete|delete-stack$/.test(path))
    return KINDS.flatMap(([, kind]) => named(kind, []));
  const all = [...names, ...valuesOf(rest, /^(-c|-s|--(instance|server|database|container))$/)];
  const bare = all.map((name) => name.replace(/^gs:\/\/([^/]*).*/s, "$1"));
  return KINDS.flatMap(([pattern, kind]) => (pattern.test(path) ? named(kind, bare) : []));
}
