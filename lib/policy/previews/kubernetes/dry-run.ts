// Asks a cluster which objects a kubectl call would touch, and how.
import type { DryRun } from "@/lib/engine/shell";
import type { Kubectl } from "@/lib/platform/machines";
import { compareFields, type FieldChange } from "./field-changes";
import {
  fetchLive,
  flagOf,
  type Found,
  type KubeObject,
  lookUp,
  readObjects,
  toManifest,
  touched,
  type TouchedObject,
} from "./objects";
import { isWorkedOut, workOut } from "./outcomes";

export interface Trial {
  kubectl: Kubectl;
  mask(text: string): string;
  /** Those that earlier calls of the command create. */
  newNamespaces: string[];
}

export interface Tried extends Found<TouchedObject> {
  /** What the dry run could not show. */
  notes?: string[];
  /** An object was written between its dry run and its look-up, so a difference may not be the call's. */
  hasRaced?: boolean;
}

const IN_NEW_NAMESPACE =
  "The server cannot try objects in a namespace that does not exist yet, so it has not validated them.";
const OF_NEW_KIND =
  "The server cannot try objects of a kind that is not defined yet. kubectl may create the definition and refuse them until it runs again.";
const NODE_PORT = /^spec\.(ports\[.*\]\.nodePort|healthCheckNodePort)$/;

export async function tryOnServer(trial: Trial, call: DryRun): Promise<Tried> {
  if (call.verb === "delete") return tryDelete(trial.kubectl, call);
  if (isWorkedOut(call)) return tryWorkedOut(trial, call);
  const first = await tryWrite(trial, call);
  if (first.error && /^(apply|create)\b/.test(call.verb))
    return (await tryWithoutNewcomers(trial, call)) ?? first;
  return first.hasRaced ? tryWrite(trial, call) : first;
}

function dryWords({ verb, operands, flags }: DryRun, where = "server"): string[] {
  return [...verb.split(" "), `--dry-run=${where}`, ...operands, ...flags];
}

/** A dry run of delete tells whether it would work, but gives neither namespaces nor ids. */
async function tryDelete(kubectl: Kubectl, call: DryRun): Promise<Tried> {
  const dry = await kubectl(dryWords(call), call.input);
  if (dry.error && dry.output === "") return { objects: [], error: dry.error };
  const { objects, error } = await lookUp(kubectl, call);
  return {
    objects: objects
      .map((it) => touched(it, "delete"))
      .filter(({ name }) => !dry.error || dry.output.includes(`"${name}"`)),
    error: dry.error ?? error,
  };
}

/** For the verbs whose dry run prints each object as it would be stored. */
async function tryWrite(trial: Trial, call: DryRun): Promise<Tried> {
  const { kubectl } = trial;
  const [results, pruning] = await Promise.all([
    readObjects(kubectl, dryWords(call), call.input),
    // Only the plain output tells a pruned object from an applied one.
    flagOf(call, "prune") ? kubectl(dryWords(call), call.input) : undefined,
  ]);
  const isPruned = findPruned(pruning?.output ?? "");
  const pruned = new Set(results.objects.filter(isPruned));
  const written = results.objects.filter((it) => !pruned.has(it));
  // An object that is new has no version yet.
  const created = written.filter(({ metadata }) => !metadata.resourceVersion);
  const changed = written.filter(({ metadata }) => metadata.resourceVersion);

  const isPart = changed.length > 0 && flagOf(call, "subresource");
  const live = await (isPart ? lookUp(kubectl, call) : fetchLive(kubectl, changed));
  const versions = new Set(live.objects.map(({ metadata }) => metadata.resourceVersion));
  return {
    objects: [
      ...[...pruned].map((it) => touched(it, "delete")),
      ...created.map((it) => touched(it, "create")),
      ...compareAll(trial, call, live.objects, changed),
    ],
    error: results.error ?? pruning?.error ?? live.error,
    hasRaced: changed.some(({ metadata }) => !versions.has(metadata.resourceVersion)),
  };
}

/** The test is to be put to each printed object once, in order: namesakes come in the same order in both. */
function findPruned(plainOutput: string): (object: KubeObject) => boolean {
  const outcomes = new Map<string, string[]>();
  for (const [, kind, name, outcome = ""] of plainOutput.matchAll(/^(\w+)[^/\s]*\/(\S+) (\S+)/gm))
    outcomes.set(`${kind}/${name}`, [...(outcomes.get(`${kind}/${name}`) ?? []), outcome]);
  return ({ kind, metadata }) =>
    outcomes.get(`${kind.toLowerCase()}/${metadata.name}`)?.shift() === "pruned";
}

async function tryWorkedOut(trial: Trial, call: DryRun): Promise<Tried> {
  const { kubectl } = trial;
  const hasDryRun = !/^rollout (restart|pause|resume)$/.test(call.verb);
  const dry = hasDryRun ? await kubectl(dryWords(call), call.input) : undefined;
  if (dry?.error && dry.output === "") return { objects: [], error: dry.error };

  const isOnNodes = /^(cordon|uncordon|drain)$/.test(call.verb);
  const nodes = call.operands.map((it) => it.replace(/.*\//, ""));
  const live = await lookUp(kubectl, isOnNodes ? { ...call, operands: ["nodes", ...nodes] } : call);
  const results = await workOut(kubectl, call, live.objects);
  const evicted = [...(dry?.output ?? "").matchAll(/^evicting pod ([^/\s]+)\/(\S+)/gm)].map(
    ([, namespace, name = ""]): TouchedObject => ({
      kind: "Pod",
      namespace,
      name,
      change: "evict",
    }),
  );
  return {
    objects: [...evicted, ...compareAll(trial, call, live.objects, results.objects)],
    error: dry?.error ?? live.error ?? results.error,
    notes: hasDryRun
      ? []
      : [`kubectl has no dry run of ${call.verb}, so the server may refuse it.`],
  };
}

/** Leaves out what would stay as it is. An object that could not be looked up comes without fields. */
function compareAll(
  { mask }: Trial,
  call: DryRun,
  live: KubeObject[],
  results: KubeObject[],
): TouchedObject[] {
  const byId = new Map(live.map((it) => [it.metadata.uid, it]));
  const withStatus = flagOf(call, "subresource") === "status";
  const text = [...call.flags, call.input].join(" ");
  // A dry run names a port that the real call will not get.
  const withoutMadeUpPort = (it: FieldChange): FieldChange =>
    NODE_PORT.test(it.path) && it.after && !text.includes(it.after)
      ? { ...it, after: "(chosen by the cluster)" }
      : it;
  return results.flatMap((after) => {
    const before = byId.get(after.metadata.uid);
    const fields = before && compareFields(before, after, { mask, withStatus });
    if (fields?.length === 0) return [];
    return { ...touched(after, "change"), fields: fields?.map(withoutMadeUpPort) };
  });
}

/** Undefined if no new namespace or kind explains why the dry run failed. */
async function tryWithoutNewcomers(trial: Trial, call: DryRun): Promise<Tried | undefined> {
  const { kubectl, newNamespaces } = trial;
  if (call.input === "") {
    if (!newNamespaces.includes(flagOf(call, "namespace") ?? "")) return undefined;
    const { objects, error } = await readObjects(kubectl, dryWords(call, "client"));
    return {
      objects: objects.map((it) => touched(it, "create")),
      error,
      notes: [IN_NEW_NAMESPACE],
    };
  }
  // These choose by what the whole manifest holds, so a part of it would give another answer.
  if (flagOf(call, "prune") || flagOf(call, "selector")) return undefined;
  const { splitManifest } = await import("./newcomers");
  const split = await splitManifest(kubectl, call, newNamespaces);
  if (!split) return undefined;
  const { rest, inNewNamespace, ofNewKind } = split;
  const { objects, error }: Tried =
    rest.length > 0 ? await tryWrite(trial, { ...call, input: toManifest(rest) }) : { objects: [] };
  return {
    objects: [...objects, ...[...inNewNamespace, ...ofNewKind].map((it) => touched(it, "create"))],
    error,
    notes: [
      ...(inNewNamespace.length > 0 ? [IN_NEW_NAMESPACE] : []),
      ...(ofNewKind.length > 0 ? [OF_NEW_KIND] : []),
    ],
  };
}
