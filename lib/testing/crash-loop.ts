// The objects that controllers and a kubelet would leave after a bad rollout, written directly.
import { objectOf, podOf, type TestCluster, workloadOf } from "./kubernetes";

const LOGS = [
  ...Array.from({ length: 150 }, (_, at) => `served request ${at} ${"in good time ".repeat(9)}`),
  "connecting with password=hunter2-Secret",
  "fatal: out of memory",
].join("\n");

function ownedBy(kind: string, name: string) {
  return { ownerReferences: [{ apiVersion: "apps/v1", kind, name, uid: name }] };
}

function replicaSet(hash: string, revision: string, annotations = {}) {
  const metadata = {
    name: `web-${hash}`,
    annotations: { "deployment.kubernetes.io/revision": revision, ...annotations },
    ...ownedBy("Deployment", "web"),
  };
  return workloadOf("ReplicaSet", "web", metadata, `shop:${revision}`);
}

function eventOf(pod: string, reason: string, fields: object) {
  const involvedObject = { kind: "Pod", name: pod, namespace: "shop" };
  const event = objectOf("Event", `${pod}.${reason.toLowerCase()}`);
  return { ...event, involvedObject, reason, type: "Warning", ...fields };
}

/** `web-b2-x` crashes and has logs. `db-0` restarted too, and its logs fail. Returns the kubelet's stop. */
export async function stageCrashLoop(cluster: TestCluster) {
  const stop = await cluster.serveLogs("worker", (url) =>
    /web-b2-x\/app\?.*previous=true/.test(url) ? LOGS : undefined,
  );
  const onNode = { nodeName: "worker" };
  const labels = { "pod-template-hash": "b2" };
  await cluster.create(
    replicaSet("a1", "1"),
    replicaSet("b2", "2", { "kubernetes.io/change-cause": "Larger cache" }),
    {
      ...objectOf("ControllerRevision", "db-7", ownedBy("StatefulSet", "db")),
      revision: 7,
      data: { spec: workloadOf("StatefulSet", "db", {}, "postgres:17").spec },
    },
    podOf("web-b2-x", { labels, ...ownedBy("ReplicaSet", "web-b2") }, onNode),
    podOf("db-0", ownedBy("StatefulSet", "db"), onNode),
    eventOf("web-b2-x", "BackOff", {
      message: "Back-off restarting failed container",
      count: 12,
      lastTimestamp: "2026-12-26T09:31:00Z",
    }),
    eventOf("web-b2-x", "Pulled", { type: "Normal" }),
    eventOf("db-0", "Unhealthy", { lastTimestamp: "2026-12-26T09:40:00Z" }),
  );
  for (const [pod, restartCount] of Object.entries({ "web-b2-x": 4, "db-0": 1 })) {
    const lastState = { terminated: { exitCode: 137, reason: "OOMKilled" } };
    const status = { name: "app", image: "shop:2", imageID: "", ready: false, restartCount };
    await cluster.setStatus(`pod/${pod}`, { containerStatuses: [{ ...status, lastState }] });
  }
  return stop;
}
