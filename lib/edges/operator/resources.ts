// The two custom resources. The API server holds them to deploy/kubernetes/crds.yaml.
import { isDeepStrictEqual } from "node:util";

/** Kubernetes wants a domain here. This one is reserved, so it is nobody's. */
export const GROUP = "belay.internal";
export const VERSION = "v1alpha1";
/** Of the ValidatingWebhookConfiguration, the Service and the cluster's roles. */
export const OWN_NAME = "belay";

export interface Condition {
  type: string;
  status: "True" | "False" | "Unknown";
  reason: string;
  message: string;
  observedGeneration: number;
  lastTransitionTime: string;
}

interface Resource<Spec, Status> {
  apiVersion: string;
  kind: string;
  metadata: {
    name: string;
    uid: string;
    generation: number;
    resourceVersion: string;
    creationTimestamp: string;
  };
  spec: Spec;
  status?: Status & { observedGeneration: number; conditions: Condition[] };
}

export type RuleSet = Resource<
  {
    rules?: string;
    configMap?: { name: string; key: string };
    serviceAccounts: { namespace: string; name: string }[];
  },
  {
    version?: number;
    pendingVersion?: number;
    link: string;
    enforcedCount: number;
    enforced: { line: number; meaning: string }[];
    errors: { line?: number; message: string }[];
  }
>;

export type Task = Resource<
  { host: string; task?: string; command?: string },
  { phase: string; run?: number; link?: string }
>;

export interface Resources {
  rulesets: RuleSet;
  tasks: Task;
}

/** A status with its one condition, which keeps its time for as long as it stays true or false. */
export function withCondition<Status>(
  { metadata: { generation: observedGeneration }, status: before }: RuleSet | Task,
  status: Status,
  condition: Pick<Condition, "type" | "status" | "reason" | "message">,
): Status & { observedGeneration: number; conditions: Condition[] } {
  const same = before?.conditions.find(
    (it) => it.type === condition.type && it.status === condition.status,
  );
  const lastTransitionTime =
    same?.lastTransitionTime ?? new Date().toISOString().replace(/\.\d+/, "");
  return {
    ...status,
    observedGeneration,
    conditions: [{ ...condition, observedGeneration, lastTransitionTime }],
  };
}

/** As JSON, in which a field that is undefined is no field. */
export function isSame(a: unknown, b: unknown): boolean {
  const [first, second] = JSON.parse(JSON.stringify([a, b]));
  return isDeepStrictEqual(first, second);
}
