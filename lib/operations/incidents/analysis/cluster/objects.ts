// The few fields of a cluster's objects that are read. Parsing drops the rest, such as a pod's variables.
import { z } from "zod";
import { tryJson } from "@/lib/base";
import type { Kubectl } from "@/lib/platform/machines";
import type { Workload } from "./scope";

const texts = z.record(z.string(), z.string()).default({});
const reference = z.object({ kind: z.string().default(""), name: z.string().default("") });
const metadata = z.object({
  name: z.string(),
  creationTimestamp: z.string(),
  labels: texts,
  annotations: texts,
  ownerReferences: z.array(reference).default([]),
});
const ending = z.object({
  exitCode: z.number(),
  reason: z.string().nullish(),
  finishedAt: z.string().nullish(),
});
const statuses = z
  .array(
    z.object({
      name: z.string(),
      restartCount: z.number(),
      lastState: z.object({ terminated: ending.optional() }).optional(),
    }),
  )
  .default([]);
const withImages = z.object({
  template: z.object({
    spec: z.object({ containers: z.array(z.object({ image: z.string().optional() })) }),
  }),
});

export const podShape = z.object({
  metadata,
  status: z.object({ containerStatuses: statuses, initContainerStatuses: statuses }),
});

export const eventShape = z.object({
  metadata,
  involvedObject: reference,
  reason: z.string().default(""),
  message: z.string().default(""),
  count: z.number().nullish(),
  lastTimestamp: z.string().nullish(),
  series: z.object({ count: z.number(), lastObservedTime: z.string() }).nullish(),
});

/** A ReplicaSet or a ControllerRevision. */
export const revisionShape = z.object({
  metadata,
  revision: z.number().optional(),
  spec: withImages.optional(),
  // A custom controller may keep anything here.
  data: z.object({ spec: withImages }).optional().catch(undefined),
});

export type Pod = z.output<typeof podShape>;

/** The objects, or why they could not be read. */
export async function listObjects<Item>(
  kubectl: Kubectl,
  words: string[],
  shape: z.ZodType<Item>,
): Promise<Item[] | string> {
  const { output, error } = await kubectl(["get", ...words, "--output=json"]);
  if (error) return error;
  const { data } = z.object({ items: z.array(shape) }).safeParse(tryJson(output));
  // The parser's own message could quote an object.
  return data?.items ?? "kubectl's answer was not understood";
}

/** A Deployment owns its pods through a ReplicaSet, which is named after it and a hash. */
export function workloadOf({ metadata: { ownerReferences, labels } }: Pod): Workload | undefined {
  const [owner] = ownerReferences;
  const suffix = `-${labels["pod-template-hash"]}`;
  const isDeployed = owner?.kind === "ReplicaSet" && owner.name.endsWith(suffix);
  return isDeployed ? { kind: "Deployment", name: owner.name.slice(0, -suffix.length) } : owner;
}

export function isSame(one: Workload, other?: Workload): boolean {
  return one.kind === other?.kind && one.name === other.name;
}
