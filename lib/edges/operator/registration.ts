// Tells the API server whose requests to send. It sends nobody else's, so Belay can fail closed and stop only agents.
import { createHmac } from "node:crypto";
import type { V1ValidatingWebhook } from "@kubernetes/client-node";
import type { Certificates } from "./certificates";
import type { Cluster } from "./cluster";
import { GROUP, isSame, OWN_NAME } from "./resources";

const SERVICE_PORT = 8443;
/** Creating one of their reviews only asks a question, as `kubectl auth can-i` does. */
const QUESTIONS = ["authentication.k8s.io", "authorization.k8s.io"];

export function serviceNameOf(namespace: string): string {
  return `${OWN_NAME}.${namespace}.svc`;
}

/** The API server does not sign in to a webhook. Only those who may read its configuration learn this path. */
export function admissionPathOf(secret: string): string {
  return `/admit/${createHmac("sha256", secret).update("admission").digest("hex").slice(0, 40)}`;
}

export async function register(
  cluster: Cluster,
  usernames: string[],
  { certificates, path }: { certificates: Certificates; path: string },
): Promise<void> {
  // The defaults are written out too, so that what the server holds can be compared with this.
  const webhook: V1ValidatingWebhook = {
    name: `agents.${GROUP}`,
    admissionReviewVersions: ["v1"],
    clientConfig: {
      service: { namespace: cluster.namespace, name: OWN_NAME, port: SERVICE_PORT, path },
      caBundle: btoa(certificates.map(({ cert }) => `${cert.trim()}\n`).join("")),
    },
    rules: [
      { apiGroups: ["*"], apiVersions: ["*"], resources: ["*/*"], operations: ["*"], scope: "*" },
    ],
    matchConditions: [
      {
        name: "governed",
        expression: `request.userInfo.username in ${JSON.stringify(usernames.toSorted())}`,
      },
      {
        name: "no-question",
        expression: `!(request.resource.group in ${JSON.stringify(QUESTIONS)})`,
      },
    ],
    failurePolicy: "Fail",
    sideEffects: "NoneOnDryRun",
    timeoutSeconds: 10,
    matchPolicy: "Equivalent",
    namespaceSelector: {},
    objectSelector: {},
  };
  const wanted = usernames.length > 0 ? [webhook] : [];
  if (!isSame(await cluster.readWebhooks(), wanted)) await cluster.setWebhooks(wanted);
}
