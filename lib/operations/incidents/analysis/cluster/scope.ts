// Which part of a cluster the alerts are about. Anyone who can send an alert writes its labels.
import type { Labels } from "../../alerts/stored";

export interface Workload {
  kind: string;
  name: string;
}

/** With no pod and no workload, it is the whole namespace. With no namespace, the context's own. */
export interface Scope {
  namespace?: string;
  pods: string[];
  containers: string[];
  workloads: Workload[];
}

/** By the labels that kube-state-metrics gives them. */
const WORKLOAD_KINDS = {
  deployment: "Deployment",
  statefulset: "StatefulSet",
  daemonset: "DaemonSet",
  job_name: "Job",
};
const NAMING_LABELS = ["namespace", "pod", "container", ...Object.keys(WORKLOAD_KINDS)];

/** Such a name cannot be taken for a flag, a path or a selector. */
export function isObjectName(text: string): boolean {
  return /^[a-z\d]([a-z\d.-]{0,251}[a-z\d])?$/.test(text);
}

/** The first usable alert decides the namespace. A bad label never widens the scope. */
export function scopeOf(alerts: Labels[]): { scope?: Scope; gaps: string[] } {
  const gaps = new Set<string>();
  const usable = alerts.filter((labels) => {
    const bad = NAMING_LABELS.find((it) => labels[it] && !isObjectName(labels[it]));
    if (bad)
      gaps.add(
        `An alert's label ${bad} is no Kubernetes name, so the cluster was not read for it.`,
      );
    return !bad;
  });
  if (usable.length === 0 && alerts.length > 0) return { gaps: [...gaps] };

  const namespace = usable.map((it) => it.namespace).find(Boolean);
  const within = usable.filter((it) => !it.namespace || it.namespace === namespace);
  if (within.length < usable.length) gaps.add(`Only the namespace ${namespace} was read.`);
  const values = (label: string): string[] => [...new Set(within.flatMap((it) => it[label] || []))];
  const workloads = Object.entries(WORKLOAD_KINDS).flatMap(([label, kind]) =>
    values(label).map((name) => ({ kind, name })),
  );
  // On an alert about a workload, `pod` and `container` are those of the exporter that measured it.
  const ofPods = within.filter((it) => Object.keys(WORKLOAD_KINDS).every((label) => !it[label]));
  const pods = [...new Set(ofPods.flatMap((it) => it.pod || []))];
  const containers = ofPods.flatMap((it) => it.container || []);
  return { scope: { namespace, pods, containers, workloads }, gaps: [...gaps] };
}
