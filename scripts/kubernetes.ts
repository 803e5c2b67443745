// Finds, or installs from conda-forge, the programs of a real Kubernetes API server.
import { hasKubernetes, KUBERNETES_FOLDER } from "@/lib/testing/kubernetes";
import { run } from "./tools";

const PACKAGES = ["kubernetes-server=1.34.3", "kubernetes-client=1.34.3", "etcd"];

export function ensureKubernetes(): boolean {
  if (hasKubernetes()) return true;
  const create = ["create", "--yes", "--quiet", "--prefix", KUBERNETES_FOLDER];
  const channel = ["--override-channels", "--channel", "conda-forge"];
  return run("micromamba", [...create, ...channel, ...PACKAGES]) && hasKubernetes();
}
