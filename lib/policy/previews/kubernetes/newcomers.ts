// A dry run stores nothing, so the server refuses what belongs in a namespace, or is of a kind, that
// the same command creates. Those objects are set aside, and the rest is tried.
import { parseAllDocuments } from "yaml";
import { fieldsOf } from "@/lib/base";
import type { DryRun } from "@/lib/engine/shell";
import type { Kubectl } from "@/lib/platform/machines";
import { fetchLive, flagOf, type KubeObject, objectsIn } from "./objects";

export interface Split {
  /** What the server can try. */
  rest: KubeObject[];
  inNewNamespace: KubeObject[];
  ofNewKind: KubeObject[];
}

/** `earlier` has the namespaces that earlier calls create. Undefined if nothing is set aside. */
export async function splitManifest(
  kubectl: Kubectl,
  call: DryRun,
  earlier: string[],
): Promise<Split | undefined> {
  const objects = readManifest(call.input) ?? [];
  const founders = objects.filter(({ kind }) =>
    /^(Namespace|CustomResourceDefinition)$/.test(kind),
  );
  const live = await fetchLive(kubectl, founders);
  if (live.error) return undefined;
  const isNew = ({ kind, metadata }: KubeObject): boolean =>
    !live.objects.some((it) => it.kind === kind && it.metadata.name === metadata.name);
  const hasNamespace = await findScopes(kubectl);

  const split: Split = { rest: [], inNewNamespace: [], ofNewKind: [] };
  const namespaces = new Set(earlier);
  const definitions = founders.filter((it) => it.kind !== "Namespace" && isNew(it));
  // In order, as an object that comes before its namespace really does fail.
  for (const object of objects) {
    const definition = definitions.find((it) => defines(it, object));
    const isScoped = definition
      ? fieldsOf(definition.spec).scope === "Namespaced"
      : hasNamespace.has(object.kind);
    const namespace = isScoped ? (object.metadata.namespace ?? flagOf(call, "namespace")) : "";
    const placed = { ...object, metadata: { ...object.metadata, namespace } };
    if (definition) split.ofNewKind.push(placed);
    else if (namespace && namespaces.has(namespace)) split.inNewNamespace.push(placed);
    else split.rest.push(object);
    if (object.kind === "Namespace" && isNew(object)) namespaces.add(object.metadata.name ?? "");
  }
  return split.rest.length < objects.length ? split : undefined;
}

/** The kinds whose objects live in a namespace. */
async function findScopes(kubectl: Kubectl): Promise<Set<string>> {
  const { output } = await kubectl(["api-resources", "--namespaced", "--no-headers"]);
  return new Set(output.match(/\w+$/gm));
}

function defines(definition: KubeObject, { apiVersion, kind }: KubeObject): boolean {
  const { group, names } = fieldsOf(definition.spec);
  return fieldsOf(names).kind === kind && apiVersion.startsWith(`${group}/`);
}

function readManifest(text: string): KubeObject[] | undefined {
  try {
    // kubectl reads YAML 1.1, in which `yes` is true and `0644` is octal.
    const documents = parseAllDocuments(text, { version: "1.1", logLevel: "silent" });
    if (documents.some(({ errors }) => errors.length > 0)) return undefined;
    const values = documents.map((it) => it.toJS()).filter((it) => it !== null);
    const { objects, isAllRead } = objectsIn(values);
    return isAllRead ? objects : undefined;
  } catch {
    // The parser's message would quote the manifest.
    return undefined;
  }
}
