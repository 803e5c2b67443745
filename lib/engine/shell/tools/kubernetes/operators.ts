import type { Harm } from "../../effects";
import { dryRun, named } from "../choices";
import { acts, REPORTS, type Behaviour, type Family, type Spec } from "../spec";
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
  stern: {
    ...CLUSTER_CLIENT,
    flags: "--no-follow -t|--timestamps",
    values: `${CLUSTER_CLIENT.values} -l|--selector -c|--container --since --tail -i|--include -e|--exclude`,
  },
  "istioctl linkerd cilium": {
    ...CLUSTER_CLIENT,
    flags: "--proxy --wait",
    commands: { "version|status|check|proxy-status|ps|analyze": { operands: ["opaque"] } },
  },
  argocd: {
    network: true,
    shortEquals: true,
    // Left out, and so unknown, are the options that reach a cluster directly or run local plugins.
    flags:
      "--grpc-web --insecure --plaintext --client --short --show-params --show-operation --health " +
      "--sync --operation --exit-code -f|--follow --async -y|--yes --cascade --dry-run --orphaned",
    values:
      "-o|--output -l|--selector -p|--project -N|--app-namespace --timeout --revision --resource " +
      "--tail --container --kind --namespace --name --resource-name --source --argocd-context",
    commands: {
      version: REPORTS,
      app: {
        commands: {
          "list|get|history|diff|manifests|resources|logs|wait": {
            answers: true,
            // With automatic syncing, a refresh can set off a deployment.
            when: { "--refresh --hard-refresh": delivers("Refreshes") },
          },
          "sync|rollback": {
            ...delivers("Deploys"),
            when: {
              "--force --replace": delivers("Replaces the objects of", "outage"),
              "--prune": delivers("Deletes the leftover objects of", "data-loss"),
            },
            refine: dryRun("--dry-run"),
          },
          "create|set|unset|patch|terminate-op": delivers("Changes"),
          "delete|delete-resource": delivers("Deletes the objects of", "data-loss"),
        },
      },
      "appset|proj|repo|cluster": {
        commands: {
          "list|get": REPORTS,
          "delete|rm": delivers("Deletes the source of", "data-loss"),
        },
      },
      account: {
        commands: {
          "list|get|get-user-info|can-i": REPORTS,
          "generate-token": { ...acts("Creates", "token"), secret: "a new token" },
        },
      },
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

/** Like a release, an Argo CD application may hold any kind of object, in any namespace. */
function delivers(verb: string, harm?: Harm): Behaviour {
  const action = acts(verb, "application", harm, harm === "data-loss" ? ["delete"] : ["update"]);
  return { ...action, ...ANY_NAMESPACE, things: [{ kind: "object", name: null }] };
}
