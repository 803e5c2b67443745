// What following a command learns about its calls to a Kubernetes cluster.
import type { Invocation } from "./effects";
import type { HostFacts } from "./facts";
import { HOLE } from "./holes";

/** A kubectl call, rebuilt from words that are known to honour a dry run. */
export interface DryRun {
  /** Such as `delete` or `rollout undo`. */
  verb: string;
  /** None starts with a dash. */
  operands: string[];
  /** Each is one word, in its long form. */
  flags: string[];
  /** The manifests, which `--filename=-` reads. */
  input: string;
}

/** A call that may change a cluster, with the way to try it or the reason that there is none. */
export type ClusterChange = {
  /** As it starts a sentence: "Scales to zero". */
  action: string;
  /** From `keyOfCall`, where there is a dry run. */
  call?: string;
} & ({ dryRun: DryRun } | { skipped: string });

export interface ClusterCalls {
  /** The context that the host pins. */
  pinned?: string;
  changes: { change: ClusterChange; by?: Invocation }[];
  /** How calls would get away from the pinned context. */
  departures: Set<string>;
  /** A call needs the pinned context, and it is not to be found. */
  isPinMissing?: boolean;
}

/** The files that kubectl reads when nothing is pinned, separated by colons. */
export function kubeconfigFiles({ KUBECONFIG, HOME }: HostFacts["env"]): string {
  return KUBECONFIG || `${HOME ?? HOLE}/.kube/config`;
}

/** `KUBECONFIG` on a host that pins a context. The first file is made when a command starts. */
export function pinnedKubeconfig(env: HostFacts["env"]): string {
  return `${HOLE}:${kubeconfigFiles(env)}`;
}
