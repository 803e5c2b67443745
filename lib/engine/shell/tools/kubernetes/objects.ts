import { groupBy } from "@/lib/base";
import type { Call } from "../../context";
import type { Target } from "../../effects";
import { nameOrNull } from "../../places";
import { kindNamed, type Thing } from "../../vocabulary";
import { isKnown } from "../../holes";
import type { Arguments } from "../../options";
import { every, named } from "../choices";
import { acts, type Behaviour } from "../spec";
import { OWN_NAMESPACE } from "./cluster";
import { readManifest } from "./manifests";

const TYPES: [RegExp, Target["kind"]][] = [
  [/^(ns|namespaces?|projects?)(\.|$)/i, "namespace"],
  [/^(pvc?|persistentvolume(claim)?s?)(\.|$)/i, "volume"],
  [/^(svc|services?|deploy(ments?)?|sts|statefulsets?|ds|daemonsets?)(\.|$)/i, "service"],
];
/** What happens to these reaches into every namespace. */
const CLUSTER_WIDE = /^(no|nodes?|crds?|customresourcedefinitions?)(\.|$)/i;
const NAMES_SHOWN = 3;
const SECRET_TYPE = /(^|[,/])(secrets?|oauth\w*tokens?)([,./?]|$)/i;

/** What `get` shows. A table of secrets holds only their names. */
export function shownBy(args: Arguments): Behaviour {
  const format = args.last("-o") ?? (args.has("--template") ? "template" : "wide");
  const raw = args.last("--raw");
  if (raw !== undefined && /\/(proxy|exec|attach)\b|%/.test(raw)) return { opaque: true };
  const maybeSecret = args.has("-f", "-k") || args.operands.some((it) => SECRET_TYPE.test(it));
  const isShown = SECRET_TYPE.test(raw ?? "") || (maybeSecret && !/^(wide|name)$/.test(format));
  const templateFile = /-file(=|$)/.test(format);
  return { secret: isShown ? "Kubernetes secrets" : undefined, opaque: templateFile };
}

/** What a changing call names, as `type name…`, as `type/name…` or in manifests. */
export async function changedBy(args: Arguments, does: Behaviour, call: Call): Promise<Behaviour> {
  const words = args.operands.filter((it) => !it.includes("="));
  const [first = "", ...rest] = words;
  const objects = first.includes("/")
    ? words.map((it) => it.split("/"))
    : first
        .split(",")
        .flatMap((type) => (rest.length > 0 ? rest.map((it) => [type, it]) : [[type]]));
  const targets = objects.flatMap(([type = "", name]): Target[] => {
    if (!isKnown(type)) return named("namespace", []);
    if (CLUSTER_WIDE.test(type)) return does.act?.harm ? named("namespace", []) : [];
    const kind = TYPES.find(([pattern]) => pattern.test(type))?.[1];
    const own = kind ? (args.has("--all") ? every(kind) : named(kind, [name])) : [];
    return kind === "namespace" ? own : [OWN_NAMESPACE, ...own];
  });
  const things = objects.flatMap(([type = "", name]): Thing[] =>
    type === ""
      ? []
      : [{ kind: objectKind(type), name: args.has("--all") ? "*" : nameOrNull(name) }],
  );
  if (args.has("-k")) targets.push(...named("namespace", []));
  for (const file of args.all("-f")) {
    const manifest = await readManifest(call, file);
    const names = [...manifest.matchAll(/\bnamespace["']?\s*:\s*["']?([\w-]+)/g)].map(
      (it) => it[1],
    );
    things.push(...kindsIn(manifest).map((kind) => ({ kind, name: null })));
    if (!isKnown(manifest) || /\bNamespace\b/.test(manifest)) names.push(undefined);
    if (names.length > 0) targets.push(...named("namespace", names));
    if (does.act?.harm && /PersistentVolume/.test(manifest)) targets.push(...named("volume", []));
  }
  const sources = [...args.all("-f"), ...args.all("-k")].map(
    (it) => `the objects in ${it === "-" ? "its input" : it}`,
  );
  const said = [...inWords(objects, args, does), ...sources].join(" and ");
  if (things.length === 0 || args.has("-k", "--prune", "--raw"))
    things.push({ kind: "object", name: null });
  return { targets, things, names: said ? [said] : [] };
}

/** "pod a, b", "every pvc" or "every pod with app=web", however the kind was spelled. */
function inWords(objects: string[][], args: Arguments, { act }: Behaviour): string[] {
  const filter = [...args.all("-l"), ...args.all("--field-selector")].join(",");
  const byKind = groupBy(objects, ([type = ""]) => kindNamed(type) ?? type);
  return [...byKind].flatMap(([kind, group]) => {
    const names = group.flatMap(([, name]) => name ?? []);
    // In `create secret generic a`, only the last word is a name.
    if (act?.verb === "Creates") names.splice(0, names.length - 1);
    if (kind === "") return [];
    if (names.length > 0) return `${kind} ${formatNames(names)}`;
    const each = kind === "all" ? "workload and service" : kind;
    return filter ? `every ${each} with ${filter}` : args.has("--all") ? `every ${each}` : kind;
  });
}

function formatNames(names: string[]): string {
  const more = names.length - NAMES_SHOWN;
  return names.slice(0, NAMES_SHOWN).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

function objectKind(type: string): Thing["kind"] {
  if (!isKnown(type) || /^(all|list)$/i.test(type)) return "object";
  return kindNamed(type) ?? "other";
}

/** Only a kind at the start of a line is that of a whole object. Any other form is left open. */
function kindsIn(manifest: string): Thing["kind"][] {
  const documents = manifest.split(/^---.*$/m).filter((it) => /^[^#\n]*\w/m.test(it));
  const kinds = documents.map((it) =>
    /^kind: *["']?(\w+)/m.exec(it)?.[1]?.replace(/.*List$/, "list"),
  );
  return isKnown(manifest) ? kinds.map((it) => objectKind(it ?? "all")) : ["object"];
}

/** Scaling or patching to no replicas stops a workload. */
export function emptiedBy(args: Arguments): Behaviour | undefined {
  const count =
    args.last("--replicas") ?? /replicas\W+(?:value\W+)?(\d+)/.exec(args.last("-p") ?? "")?.[1];
  if (count !== undefined && !(Number(count) > 0))
    return acts("Scales to zero", "object", "outage", ["scale", "stop"]);
  const dropsFinalizers = /finalizers/.test(args.last("-p") ?? "");
  return dropsFinalizers ? acts("Changes the finalizers of", "object", "data-loss") : undefined;
}
