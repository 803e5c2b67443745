// Turns what the API server sends into what the guard judges. It needs no cluster.
import { z } from "zod";
import { fieldsOf } from "@/lib/base";
import type { ClusterRequest } from "@/lib/engine/guard";
import type { Sent } from "@/lib/operations/cluster";
import { type Difference, listDifferences } from "@/lib/policy/previews";
import { identityOf } from "./identity";
import { GROUP, OWN_NAME } from "./resources";

const kubeObject = z.looseObject({
  metadata: z
    .looseObject({
      name: z.string().optional(),
      generateName: z.string().optional(),
      uid: z.string().optional(),
      deletionGracePeriodSeconds: z.number().nullish(),
      finalizers: z.array(z.string()).nullish(),
    })
    .optional(),
});

export const admissionRequest = z.object({
  uid: z.string(),
  operation: z.enum(["CREATE", "UPDATE", "DELETE", "CONNECT"]),
  kind: z.object({ kind: z.string() }),
  resource: z.object({ group: z.string(), resource: z.string() }),
  subResource: z.string().optional(),
  name: z.string().optional(),
  namespace: z.string().optional(),
  userInfo: z.object({ username: z.string() }),
  object: kubeObject.nullish(),
  oldObject: kubeObject.nullish(),
  options: z.looseObject({}).nullish(),
  dryRun: z.boolean().optional(),
});

export type AdmissionRequest = z.output<typeof admissionRequest>;
type Deed = Pick<ClusterRequest, "does" | "replicas" | "isForced" | "exec">;

const execOptions = z.object({
  command: z.array(z.string()).nullish(),
  container: z.string().optional(),
  stdin: z.boolean().default(false),
});

/** A request to a subresource, such as `scale`, gives that one's kind and not the object's. */
const KINDS: Record<string, string> = {
  pods: "Pod",
  nodes: "Node",
  services: "Service",
  serviceaccounts: "ServiceAccount",
  deployments: "Deployment",
  statefulsets: "StatefulSet",
  replicasets: "ReplicaSet",
};
const RESTARTED_AT =
  /^spec\.template\.metadata\.annotations\["kubectl\.kubernetes\.io\/restartedAt"\]$/;

/** Undefined for a request that needs no verdict: a new event, or one that changes nothing. */
export function readRequest(
  sent: AdmissionRequest,
  own: { context: string; namespace: string },
): Omit<Sent, "host" | "account"> | undefined {
  const { operation, subResource, object, oldObject } = sent;
  const { group, resource } = sent.resource;
  const isEvent = resource === "events" && (group === "" || group === "events.k8s.io");
  if (isEvent && operation === "CREATE") return undefined;
  if (operation === "DELETE" && isAsGoodAsGone(oldObject)) return undefined;
  const changes = operation === "UPDATE" ? listDifferences(oldObject ?? {}, object ?? {}) : [];
  if (operation === "UPDATE" && changes.length === 0) return undefined;

  const isOfOtherKind = subResource === "scale" || (subResource && operation !== "UPDATE");
  const kind = isOfOtherKind ? (KINDS[resource] ?? resource) : sent.kind.kind;
  const deed = deedOf(sent, changes);
  // Each object of a collection comes by itself, with no name in the request.
  const name = sent.name || oldObject?.metadata?.name || "";
  const generated = deed.does === "create" ? object?.metadata?.generateName : undefined;
  const request: ClusterRequest = {
    ...deed,
    fields: changes.map(({ path }) => path),
    context: own.context,
    kind,
    resource,
    name: generated && isMadeFrom(generated, name) ? `${generated}*` : name,
    namespace: kind === "Namespace" && group === "" ? undefined : sent.namespace || undefined,
    isOnBelay: isOnBelay(sent, name, own.namespace),
  };
  const evictsDryly =
    deed.does === "evict" && [fieldsOf(object?.deleteOptions).dryRun].flat().includes("All");
  const showsFields = operation === "UPDATE" || deed.does === "create";
  return {
    request,
    isDryRun: sent.dryRun === true || evictsDryly,
    ...(showsFields && { before: oldObject ?? undefined, after: object ?? undefined }),
    identity: () => identityOf(sent, request),
  };
}

/** The server deletes some pods in two steps of one request, and asks again after it has marked them. */
function isAsGoodAsGone(object: AdmissionRequest["oldObject"]): boolean {
  const { deletionGracePeriodSeconds, finalizers } = object?.metadata ?? {};
  return deletionGracePeriodSeconds === 0 && !finalizers?.length;
}

/** The server itself gives no grace period to a pod that is not running. */
function isCutShort({ options, oldObject, resource }: AdmissionRequest): boolean {
  if (options?.gracePeriodSeconds !== 0) return false;
  const { nodeName, terminationGracePeriodSeconds } = fieldsOf(oldObject?.spec);
  const hasEnded = /^(Succeeded|Failed)$/.test(String(fieldsOf(oldObject?.status).phase));
  return (
    resource.resource !== "pods" || (!!nodeName && !hasEnded && terminationGracePeriodSeconds !== 0)
  );
}

/** The server adds five characters. */
function isMadeFrom(prefix: string, name: string): boolean {
  return name.startsWith(prefix) && name.length === prefix.length + 5;
}

function deedOf(sent: AdmissionRequest, changes: Difference[]): Deed {
  const { operation, subResource, object, oldObject } = sent;
  if (operation === "DELETE") return { does: "delete", isForced: isCutShort(sent) };
  if (subResource === "exec") {
    const { command, container, stdin } = execOptions.parse(object);
    return { does: "exec", exec: { command: command ?? [], container, hasInput: stdin } };
  }
  if (subResource === "attach" || subResource === "portforward") return { does: subResource };
  if (operation === "CONNECT") return { does: "proxy" };
  if (subResource === "eviction") return { does: "evict" };
  if (subResource === "token") return { does: "token" };
  if (operation === "CREATE") return { does: subResource ? "update" : "create" };

  const evictsBy = (node: typeof object): string[] =>
    [fieldsOf(node?.spec).taints]
      .flat()
      .map(fieldsOf)
      .filter(({ effect }) => effect === "NoExecute")
      .map(({ key, value }) => `${key}=${value}`);
  const isNode = sent.resource.resource === "nodes";
  if (isNode && evictsBy(object).some((it) => !evictsBy(oldObject).includes(it)))
    return { does: "taint" };

  // A Scale leaves out a count of zero.
  const scaling = changes.find(({ path }) => path === "spec.replicas");
  const replicas = scaling && Number(scaling.after ?? 0);
  if (subResource === "scale" || changes.every((it) => it === scaling))
    return { does: "scale", replicas };
  if (changes.every(({ path }) => RESTARTED_AT.test(path))) return { does: "restart" };
  const kept = object?.metadata?.finalizers ?? [];
  const dropsFinalizer = oldObject?.metadata?.finalizers?.some((it) => !kept.includes(it));
  return { does: "update", replicas, isForced: subResource === "finalize" || dropsFinalizer };
}

/** Agents may ask for a Task, as far as their rules allow. All else of Belay's is out of their reach. */
function isOnBelay(
  { resource: { group, resource }, subResource, namespace }: AdmissionRequest,
  name: string,
  own: string,
): boolean {
  if (group === GROUP) return resource !== "tasks" || subResource !== undefined;
  if (resource === "customresourcedefinitions" || resource === "apiservices")
    return name.endsWith(`.${GROUP}`);
  if (/^clusterrole(binding)?s$/.test(resource)) return name === OWN_NAME;
  return namespace === own || (resource === "namespaces" && name === own);
}
