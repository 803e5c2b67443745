// Lists what a cluster holds: names, ids and owners. Nothing else of an object leaves kubectl.
import type { Kubectl } from "@/lib/platform/machines";
import type { Found } from "./objects";

export interface Resident {
  kind: string;
  namespace?: string;
  name: string;
  uid: string;
  /** By their ids. */
  owners: string[];
  /** For a volume that is deleted once it is released: the id of its claim. */
  claim?: string;
  /** The name of the CustomResourceDefinition of its kind, where it was listed by that. */
  definition?: string;
}

/** A part of the cluster that one call can list. */
export type Area =
  | { namespace: string }
  | { definition: string }
  | "every namespace"
  | "outside namespaces"
  | "volumes";

const AS_ROWS =
  '--output=go-template={{range .items}}{{.kind}}{{with .metadata}}\t{{or .namespace ""}}\t{{.name}}\t' +
  '{{or .uid ""}}\t{{range .ownerReferences}}{{.uid}} {{end}}{{end}}\t{{if eq .kind "PersistentVolume"}}' +
  '{{if eq (or .spec.persistentVolumeReclaimPolicy "") "Delete"}}{{with .spec.claimRef}}{{or .uid ""}}{{end}}{{end}}{{end}}' +
  '{{"\\n"}}{{end}}';
const ROW = /^(\w+)\t([\w-]*)\t([^\t\n]+)\t([\w-]+)\t([^\t\n]*)\t([\w-]*)\n/gm;
/** They are many, and expire by themselves. */
const EVENTS = /^events(\.events\.k8s\.io)?$/;

export type Inventory = (area: Area) => Promise<Found<Resident>>;

export function openInventory(kubectl: Kubectl): Inventory {
  const types = new Map<boolean, Promise<Found<string>>>();
  const typesOf = (areNamespaced: boolean): Promise<Found<string>> => {
    const found = types.get(areNamespaced) ?? listTypes(kubectl, areNamespaced);
    types.set(areNamespaced, found);
    return found;
  };
  const listAll = async (areNamespaced: boolean, ...flags: string[]): Promise<Found<Resident>> => {
    const { objects: names, error } = await typesOf(areNamespaced);
    if (names.length === 0) return { objects: [], error };
    const found = await list(kubectl, [names.join(","), ...flags]);
    return { objects: found.objects, error: error ?? found.error };
  };

  return async (area) => {
    if (area === "volumes") return list(kubectl, ["persistentvolumes"]);
    if (area === "outside namespaces") return listAll(false);
    if (area === "every namespace") return listAll(true, "--all-namespaces");
    if ("namespace" in area) return listAll(true, `--namespace=${area.namespace}`);
    const { objects, error } = await list(kubectl, [area.definition, "--all-namespaces"]);
    return { objects: objects.map((it) => ({ ...it, ...area })), error };
  };
}

async function listTypes(kubectl: Kubectl, areNamespaced: boolean): Promise<Found<string>> {
  const flags = ["--verbs=list,delete", `--namespaced=${areNamespaced}`, "--output=name"];
  const { output, error } = await kubectl(["api-resources", ...flags]);
  return { objects: output.split("\n").filter((it) => /^\w/.test(it) && !EVENTS.test(it)), error };
}

/** kubectl goes on past a type that it may not list, so there can be both objects and an error. */
async function list(kubectl: Kubectl, words: string[]): Promise<Found<Resident>> {
  const { output, error } = await kubectl(["get", ...words, AS_ROWS]);
  const objects = [...output.matchAll(ROW)].map(
    ([, kind = "", namespace, name = "", uid = "", owners = "", claim]): Resident => ({
      kind,
      name,
      uid,
      owners: owners.split(" ").filter(Boolean),
      ...(namespace && { namespace }),
      ...(claim && { claim }),
    }),
  );
  return { objects, error };
}
