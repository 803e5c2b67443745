// Installs deploy/kubernetes into a test cluster. That has no nodes, so the operator runs beside it.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { objectOf, type TestCluster } from "./kubernetes";

export const AGENT = { namespace: "agents", name: "bot" };

export function resourceOf(kind: string, name: string, spec: object) {
  return {
    apiVersion: "belay.internal/v1alpha1",
    kind,
    metadata: { name, namespace: "belay" },
    spec,
  };
}

/** The accounts `bot` and `other` may do anything, as far as RBAC goes. */
export async function installOperator(cluster: TestCluster, folder: string) {
  const { kubectl } = cluster;
  await kubectl(["apply", "--namespace=belay", "-k", "deploy/kubernetes"]);
  await kubectl("wait crd --all --for=condition=Established");
  // The API server still calls the Service, and checks the certificate against its name.
  await kubectl("delete service belay --namespace=belay");
  await kubectl("create service externalname belay --namespace=belay --external-name=localhost");

  await kubectl("create namespace agents");
  for (const name of [AGENT.name, "other"]) {
    await kubectl("create --namespace=agents -f -", objectOf("ServiceAccount", name));
    await kubectl(
      `create clusterrolebinding ${name} --clusterrole=cluster-admin --serviceaccount=agents:${name}`,
    );
  }

  async function kubeconfigOf(namespace: string, name: string, startsIn = namespace) {
    const token = await kubectl(`create token ${name} --namespace=${namespace} --duration=2h`);
    const { clusters } = JSON.parse(await kubectl("config view --flatten --output=json"));
    const contexts = [{ name, context: { cluster: "test", user: name, namespace: startsIn } }];
    const config = {
      clusters,
      contexts,
      users: [{ name, user: { token } }],
      "current-context": name,
    };
    const file = join(folder, `${name}.kubeconfig`);
    writeFileSync(file, JSON.stringify({ apiVersion: "v1", kind: "Config", ...config }));
    return file;
  }

  const read = async (object: string) =>
    JSON.parse(await kubectl(`get ${object} --namespace=belay --output=json`));
  return {
    kubeconfigs: {
      operator: await kubeconfigOf("belay", "belay"),
      agent: await kubeconfigOf(AGENT.namespace, AGENT.name, "shop"),
      other: await kubeconfigOf(AGENT.namespace, "other", "shop"),
    },
    read,
    apply: (object: object) => kubectl("apply --namespace=belay -f -", object),

    /** Resolves to the status, once that is about the latest spec and gives this reason. */
    async until(object: string, reason: string) {
      for (let tries = 0; ; tries += 1) {
        const { metadata, status } = await read(object);
        if (
          status?.observedGeneration === metadata.generation &&
          status.conditions[0].reason === reason
        )
          return status;
        if (tries > 80) throw new Error(`${object} never was ${reason}: ${JSON.stringify(status)}`);
        await setTimeout(250);
      }
    },
  };
}
