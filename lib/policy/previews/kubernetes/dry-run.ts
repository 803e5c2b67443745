// Asks a cluster which objects a kubectl call would touch.
import { z } from "zod";
import type { DryRun } from "@/lib/engine/shell";
import type { Kubectl } from "@/lib/platform/machines";

export const touchedObject = z.object({
  kind: z.string(),
  namespace: z.string().optional(),
  name: z.string(),
  change: z.enum(["create", "change", "delete", "evict"]),
});

export interface TouchedObject extends z.output<typeof touchedObject> {
  /** Tells an object from a later one of the same name. */
  uid?: string;
}

/** With an `error`, there may be more objects. */
interface Tried {
  objects: TouchedObject[];
  error?: string;
}

const ON_SERVER = "--dry-run=server";
/** Only names leave kubectl, so no Secret's data can. An object that is new has no version yet. */
const AS_NAMES =
  '--output=go-template={{define "row"}}{{.kind}}{{with .metadata}}\t{{or .namespace ""}}\t' +
  '{{if .resourceVersion}}{{.name}}\t{{.uid}}{{else}}{{or .generateName .name}}\t{{end}}{{end}}{{"\\n"}}{{end}}' +
  '{{if .metadata.name}}{{template "row" .}}{{else}}{{range .items}}{{template "row" .}}{{end}}{{end}}';
const ROW = /^(\w+)\t([\w-]*)\t([^\t\n]+)\t([\w-]*)\n/gm;
const SELECTS = /^--(namespace|all-namespaces|selector|field-selector|filename|ignore-not-found)\b/;

/** kubectl has no dry run of these, so their objects are only looked up. */
export function isOnlyLookedUp({ verb }: DryRun): boolean {
  return /^rollout (restart|pause|resume)$/.test(verb);
}

export function tryOnServer(kubectl: Kubectl, call: DryRun): Promise<Tried> {
  if (isOnlyLookedUp(call)) return lookUp(kubectl, call);
  if (call.verb === "delete") return tryDelete(kubectl, call);
  if (call.verb === "apply") return tryApply(kubectl, call);
  if (/^(cordon|uncordon|drain)$/.test(call.verb)) return tryOnNodes(kubectl, call);
  return readNames(kubectl, dryWords(call), call.input);
}

function dryWords({ verb, operands, flags }: DryRun): string[] {
  return [...verb.split(" "), ON_SERVER, ...operands, ...flags];
}

async function readNames(kubectl: Kubectl, words: string[], input: string): Promise<Tried> {
  const { output, error } = await kubectl([...words, AS_NAMES], input);
  const objects = [...output.matchAll(ROW)].map(
    ([, kind = "", namespace, name = "", uid]): TouchedObject => ({
      kind,
      name,
      ...(namespace && { namespace }),
      ...(uid ? { uid, change: "change" } : { change: "create" }),
    }),
  );
  const isAllRead = output.replace(ROW, "").trim() === "";
  return { objects, error: error ?? (isAllRead ? undefined : "its answer was not understood") };
}

function lookUp(kubectl: Kubectl, { operands, flags, input }: DryRun): Promise<Tried> {
  return readNames(kubectl, ["get", ...operands, ...flags.filter((it) => SELECTS.test(it))], input);
}

/** A dry run of delete tells whether it would work, but gives neither namespaces nor ids. */
async function tryDelete(kubectl: Kubectl, call: DryRun): Promise<Tried> {
  const dry = await kubectl(dryWords(call), call.input);
  if (dry.error && dry.output === "") return { objects: [], error: dry.error };
  const { objects, error } = await lookUp(kubectl, call);
  return {
    objects: objects
      .filter(({ name }) => !dry.error || dry.output.includes(`"${name}"`))
      .map((it) => ({ ...it, change: "delete" })),
    error: dry.error ?? error,
  };
}

/** Only apply's plain output tells what stays as it is and what is pruned. */
async function tryApply(kubectl: Kubectl, call: DryRun): Promise<Tried> {
  const [plain, { objects, error }] = await Promise.all([
    kubectl(dryWords(call), call.input),
    readNames(kubectl, dryWords(call), call.input),
  ]);
  const outcomes = new Map<string, string[]>();
  for (const [, kind, name, outcome = ""] of plain.output.matchAll(/^(\w+)[^/\s]*\/(\S+) (\S+)/gm))
    outcomes.set(`${kind}/${name}`, [...(outcomes.get(`${kind}/${name}`) ?? []), outcome]);
  const touched = objects.flatMap((object): TouchedObject[] => {
    // Namesakes in several namespaces come in the same order in both.
    const outcome = outcomes.get(`${object.kind.toLowerCase()}/${object.name}`)?.shift();
    if (outcome === "unchanged") return [];
    return [outcome === "pruned" ? { ...object, change: "delete" } : object];
  });
  return { objects: touched, error: plain.error ?? error };
}

/** These have no --output. */
async function tryOnNodes(kubectl: Kubectl, call: DryRun): Promise<Tried> {
  const { output, error } = await kubectl(dryWords(call));
  const nodes = new Set([...output.matchAll(/^node\/(\S+) /gm)].map(([, name = ""]) => name));
  const pods = [...output.matchAll(/^evicting pod ([^/\s]+)\/(\S+)/gm)];
  const objects = [
    ...[...nodes].map((name): TouchedObject => ({ kind: "Node", name, change: "change" })),
    ...pods.map(([, namespace, name = ""]): TouchedObject => {
      return { kind: "Pod", namespace, name, change: "evict" };
    }),
  ];
  return { objects, error };
}
