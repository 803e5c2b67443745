// What an approval of a request is bound to: the object, and each field's value before and after.
import type { ClusterRequest } from "@/lib/engine/guard";
import { type Difference, listDifferences } from "@/lib/policy/previews";
import type { AdmissionRequest } from "./read-request";

/** The server, or kubectl, picks another value for these at each try. */
const ALLOCATED = /^spec\.(clusterIPs?|healthCheckNodePort|ports\[.*\]\.nodePort)$/;
const RESTARTED_AT = /\["kubectl\.kubernetes\.io\/restartedAt"\]$/;
const TOKEN_VOLUME = /kube-api-access-\w{5}/g;

/** The same for a retry of the same request, and different for any other. */
export function identityOf(sent: AdmissionRequest, { kind, name }: ClusterRequest): string {
  const { operation, resource, subResource, object, oldObject, options } = sent;
  const isSteady = ({ path, before, after }: Difference): boolean =>
    !(kind === "Service" && ALLOCATED.test(path) && before === undefined && after !== "None");
  const changes = (object ? listDifferences(oldObject ?? {}, object) : [])
    .filter(isSteady)
    .map((it) => (RESTARTED_AT.test(it.path) ? { path: it.path } : it));
  const how = operation === "DELETE" ? options : undefined;
  let text = JSON.stringify(changes).replace(TOKEN_VOLUME, "kube-api-access");

  // A new object gets another uid, and perhaps another name, at each try. A Job's labels repeat both.
  const made = operation === "CREATE" && !subResource ? object?.metadata : undefined;
  if (made?.uid) text = text.replaceAll(made.uid, "its uid");
  if (made?.name && made.name !== name) text = text.replaceAll(made.name, name);
  return JSON.stringify([operation, resource, subResource, oldObject?.metadata?.uid, how, text]);
}
