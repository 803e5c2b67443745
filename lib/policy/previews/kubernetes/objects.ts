// Kubernetes objects as kubectl prints them, and as a preview lists them.
import { z } from "zod";
import { fieldsOf, tryJson } from "@/lib/base";
import type { DryRun } from "@/lib/engine/shell";
import type { Kubectl } from "@/lib/platform/machines";
import { fieldChange } from "./field-changes";

export const touchedObject = z.object({
  kind: z.string(),
  namespace: z.string().optional(),
  name: z.string(),
  change: z.enum(["create", "change", "delete", "evict"]),
  fields: z.array(fieldChange).optional().describe("For a change: the first fields that differ."),
  fieldCount: z.int().optional(),
  goesWith: z.string().optional().describe("The deleted object that takes this one along."),
  isFleeting: z
    .boolean()
    .optional()
    .describe("Controllers make and remove such objects, so a new one needs no new approval."),
});

export interface TouchedObject extends z.output<typeof touchedObject> {
  /** Tells an object from a later one of the same name. */
  uid?: string;
}

const kubeObject = z.looseObject({
  apiVersion: z.string(),
  kind: z.string(),
  metadata: z.looseObject({
    name: z.string().optional(),
    generateName: z.string().optional(),
    namespace: z.string().optional(),
    uid: z.string().optional(),
    resourceVersion: z.string().optional(),
    annotations: z.record(z.string(), z.string()).nullish(),
    ownerReferences: z.array(z.looseObject({ uid: z.string() })).nullish(),
  }),
});

/** It may hold a Secret's data, so it must never be stored or put in an error. */
export type KubeObject = z.output<typeof kubeObject>;

/** With an `error`, there may be more objects. */
export interface Found<Item> {
  objects: Item[];
  error?: string;
}

const SELECTS =
  /^--(namespace|all-namespaces|selector|field-selector|filename|ignore-not-found|subresource)\b/;

export async function readObjects(
  kubectl: Kubectl,
  words: string[],
  input?: string,
): Promise<Found<KubeObject>> {
  const { output, error } = await kubectl([...words, "--output=json"], input);
  // Some verbs print a list, and others one indented object after another.
  const printed = output.split(/(?<=^\})\n/m).filter((it) => it.trim() !== "");
  const { objects, isAllRead } = objectsIn(printed.map(tryJson));
  return { objects, error: error ?? (isAllRead ? undefined : "its answer was not understood") };
}

/** The objects in documents, each of which may be a list. */
export function objectsIn(documents: unknown[]): { objects: KubeObject[]; isAllRead: boolean } {
  const items = documents.flatMap((document) => {
    const { kind, items } = fieldsOf(document);
    return String(kind).endsWith("List") && Array.isArray(items) ? items : [document];
  });
  const objects = items.flatMap((it) => kubeObject.safeParse(it).data ?? []);
  return { objects, isAllRead: objects.length === items.length };
}

/** The objects that a call selects, as they are now. */
export function lookUp(kubectl: Kubectl, call: DryRun): Promise<Found<KubeObject>> {
  const flags = call.flags.filter((it) => SELECTS.test(it));
  return readObjects(kubectl, ["get", ...call.operands, ...flags], call.input);
}

/** Those of the objects that exist, as they are now. */
export async function fetchLive(
  kubectl: Kubectl,
  objects: KubeObject[],
): Promise<Found<KubeObject>> {
  if (objects.length === 0) return { objects };
  const names = objects.map(({ apiVersion, kind, metadata: { name, namespace } }) => {
    return { apiVersion, kind, metadata: { name, namespace } };
  });
  return readObjects(kubectl, ["get", "--filename=-", "--ignore-not-found"], toManifest(names));
}

export function toManifest(items: KubeObject[]): string {
  return JSON.stringify({ apiVersion: "v1", kind: "List", items });
}

export function touched(object: KubeObject, change: TouchedObject["change"]): TouchedObject {
  const { name = "", generateName, namespace, uid } = object.metadata;
  // A dry run makes up a new name and id each time.
  const identity = change === "create" ? { name: generateName ?? name } : { name, uid };
  return { kind: object.kind, ...(namespace && { namespace }), ...identity, change };
}

/** The value of a flag. One that is given without a value is "true". */
export function flagOf({ flags }: DryRun, name: string): string | undefined {
  const flag = flags.findLast((it) => it === `--${name}` || it.startsWith(`--${name}=`));
  return flag && (flag.includes("=") ? flag.slice(name.length + 3) : "true");
}
