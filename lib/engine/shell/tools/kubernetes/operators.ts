import { named } from "../choices";
import { acts, REPORTS, type Family, type Spec } from "../spec";
import { inCluster } from "./cluster";

const CLUSTER_CLIENT: Spec = {
  network: true,
  shortEquals: true,
  switches: "-A|--all-namespaces -h|--help",
  values: "-n|--namespace --context|--kubecontext --kubeconfig",
  roles: { "--server --cluster --user --cache-dir --log_file --log_dir": "opaque" },
  refine: inCluster,
};
const ANY_NAMESPACE = { targets: named("namespace", []) };
const VELERO_OBJECT: Record<string, Spec> = {
  "get|describe|logs": REPORTS,
  delete: { ...acts("Deletes", "backup or schedule", "data-loss"), ...ANY_NAMESPACE },
};

/** The tools that set up, back up and deliver to a Kubernetes cluster. */
export const OPERATORS: Family = {
  velero: {
    ...CLUSTER_CLIENT,
    commands: {
      "get|describe|version": REPORTS,
      "backup|schedule|backup-location|snapshot-location": {
        commands: { ...VELERO_OBJECT, "create|pause|unpause": acts("Sets up", "backup") },
      },
      restore: {
        commands: {
          ...VELERO_OBJECT,
          // It leaves objects that exist alone, unless told otherwise.
          create: {
            ...acts("Restores", "backup"),
            ...ANY_NAMESPACE,
            when: { "--existing-resource-policy": acts("Restores over", "objects", "data-loss") },
          },
        },
      },
    },
  },
  flux: {
    ...CLUSTER_CLIENT,
    commands: {
      "get|check|logs|events|stats|tree|trace|version": REPORTS,
      "reconcile|suspend|resume": acts("Changes the delivery of", "object"),
      "delete|uninstall": { ...acts("Deletes", "object", "data-loss"), ...ANY_NAMESPACE },
    },
  },
  kubeadm: {
    network: true,
    flags: "-f|--force",
    values: "-o|--output",
    commands: {
      version: REPORTS,
      certs: { commands: { "check-expiration": REPORTS, renew: acts("Renews", "certificate") } },
      config: { commands: { images: { commands: { list: REPORTS } } } },
      upgrade: {
        commands: { plan: REPORTS, "apply|node": acts("Upgrades the", "cluster", "outage") },
      },
      token: { commands: { list: { secret: "the cluster's join tokens" } } },
      reset: { ...acts("Wipes the", "cluster node", "data-loss"), ...ANY_NAMESPACE },
    },
  },
};
