// A real kube-apiserver and etcd on loopback. Controllers run on request, and no scheduler or kubelet does.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { serveLoopback } from "./loopback";

const CACHE = process.env.BELAY_TEST_CACHE ?? join(homedir(), ".cache", "belay-test");
export const KUBERNETES_FOLDER = join(CACHE, "kubernetes");

function find(program: string) {
  const folders = [join(KUBERNETES_FOLDER, "bin"), ...(process.env.PATH ?? "").split(delimiter)];
  return folders.map((folder) => join(folder, program)).find((path) => existsSync(path));
}

export const hasKubernetes = () =>
  ["etcd", "kube-apiserver", "kube-controller-manager", "kubectl"].every(find);

export type TestCluster = Awaited<ReturnType<typeof startCluster>>;

/**
 * Its kubeconfig has the contexts `prod`, in the namespace `shop`, `staging`, in a namespace of that
 * name, and `nobody`, which may do nothing. The current one is `staging`.
 */
export async function startCluster(folder: string) {
  const file = (name: string) => join(folder, name);
  mkdirSync(folder, { recursive: true });
  const [etcd, peer, api] = await sparePorts(3);
  const [token, weakToken] = [randomUUID(), randomUUID()];
  writeFileSync(file("tokens"), `${token},admin,1,system:masters\n${weakToken},nobody,2\n`);
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  writeFileSync(file("accounts.key"), privateKey.export({ type: "pkcs1", format: "pem" }));

  const [server, kubeconfig] = [`https://127.0.0.1:${api}`, file("config")];
  const context = (name: string, namespace: string, user = "admin") => ({
    name,
    context: { cluster: "test", user, namespace },
  });
  const config = {
    "current-context": "staging",
    clusters: [{ name: "test", cluster: { server, "certificate-authority": "apiserver.crt" } }],
    users: [
      { name: "admin", user: { token } },
      { name: "nobody", user: { token: weakToken } },
    ],
    contexts: [
      context("prod", "shop"),
      context("staging", "staging"),
      context("nobody", "shop", "nobody"),
    ],
  };
  writeFileSync(kubeconfig, JSON.stringify({ apiVersion: "v1", kind: "Config", ...config }));

  let log = "";
  const start = (program: string, options: Record<string, string>) => {
    const args = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
    const child = spawn(find(program)!, args, { stdio: ["ignore", "ignore", "pipe"] });
    child.stderr.on("data", (chunk) => (log = (log + chunk).slice(-4000)));
    return child;
  };
  const [etcdUrl, peerUrl] = [`http://127.0.0.1:${etcd}`, `http://127.0.0.1:${peer}`];
  const children = [
    start("etcd", {
      "data-dir": file("etcd"),
      "listen-client-urls": etcdUrl,
      "advertise-client-urls": etcdUrl,
      "listen-peer-urls": peerUrl,
      "initial-advertise-peer-urls": peerUrl,
      "initial-cluster": `default=${peerUrl}`,
    }),
    start("kube-apiserver", {
      "etcd-servers": etcdUrl,
      "bind-address": "127.0.0.1",
      "advertise-address": "127.0.0.1",
      "secure-port": String(api),
      "cert-dir": folder,
      "token-auth-file": file("tokens"),
      "authorization-mode": "RBAC",
      "service-account-issuer": server,
      "service-account-key-file": file("accounts.key"),
      "service-account-signing-key-file": file("accounts.key"),
      "service-cluster-ip-range": "10.0.0.0/24",
      "endpoint-reconciler-type": "none",
      // Both wait for controllers.
      "disable-admission-plugins": "ServiceAccount,StorageObjectInUseProtection",
      "kubelet-preferred-address-types": "InternalIP",
    }),
  ];
  const stop = () => Promise.all(children.map(end));

  /** Words are split at spaces. An object goes in as standard input. */
  async function kubectl(words: string | string[], input?: object) {
    const own = [`--kubeconfig=${kubeconfig}`, "--context=prod", `--cache-dir=${file("cache")}`];
    const args = [...own, ...(typeof words === "string" ? words.split(" ") : words)];
    const running = promisify(execFile)(find("kubectl")!, args, { maxBuffer: Infinity });
    running.child.stdin!.on("error", () => undefined).end(input && JSON.stringify(input));
    return (await running).stdout.trim();
  }

  const deadline = Date.now() + 55_000;
  while (!(await kubectl("get --raw /readyz").catch(() => false))) {
    if (Date.now() > deadline || children.some(({ exitCode }) => exitCode !== null)) {
      await stop();
      throw new Error(`The cluster did not start:\n${log}`);
    }
    await setTimeout(500);
  }
  for (const namespace of ["shop", "staging"]) await kubectl(`create namespace ${namespace}`);

  return {
    kubectl,
    stop,
    env: {
      KUBECONFIG: kubeconfig,
      PATH: [dirname(find("kubectl")!), process.env.PATH].join(delimiter),
    },
    create: (...items: object[]) => kubectl("create -f -", listOf(...items)),
    setStatus: (object: string, status: object) =>
      kubectl(
        ["patch", object, "--subresource=status", "--type=merge", "-p"].concat(
          JSON.stringify({ status }),
        ),
      ),

    /** The real ones, by the names that kube-controller-manager gives them. */
    startControllers(...names: string[]) {
      const options = { kubeconfig, "secure-port": "0", "leader-elect": "false" };
      children.push(start("kube-controller-manager", { ...options, controllers: names.join() }));
    },

    /** Stands in for a node's kubelet. The real API server asks it for logs. */
    async serveLogs(node: string, logsAt: (url: string) => string | undefined) {
      const [cert, key] = ["crt", "key"].map((it) => readFileSync(file(`apiserver.${it}`)));
      const kubelet = createServer({ cert, key }, ({ url = "" }, response) => {
        const logs = logsAt(url);
        response.writeHead(logs === undefined ? 500 : 200).end(logs ?? "the runtime is down");
      }).listen(0, "127.0.0.1");
      await once(kubelet, "listening");
      const status = {
        addresses: [{ type: "InternalIP", address: "127.0.0.1" }],
        daemonEndpoints: { kubeletEndpoint: { Port: (kubelet.address() as AddressInfo).port } },
      };
      await kubectl("create -f -", { ...objectOf("Node", node), status });
      return () => void kubelet.close().closeAllConnections();
    },
  };
}

async function sparePorts(count: number) {
  const spares = await Promise.all(Array.from({ length: count }, () => serveLoopback(() => {})));
  await Promise.all(spares.map(({ close }) => close()));
  return spares.map(({ url }) => new URL(url).port);
}

async function end(child: ChildProcess) {
  if (child.kill("SIGKILL")) await once(child, "exit");
}

export function listOf(...items: object[]) {
  return { apiVersion: "v1", kind: "List", items };
}

export function objectOf(kind: string, name: string, metadata = {}) {
  const isApp = /^(Deployment|\w+Set|ControllerRevision)$/.test(kind);
  return { apiVersion: isApp ? "apps/v1" : "v1", kind, metadata: { name, ...metadata } };
}

export function podOf(name: string, metadata = {}, spec = {}) {
  const containers = [{ name: "app", image: "shop:1" }];
  return { ...objectOf("Pod", name, metadata), spec: { containers, ...spec } };
}

export function workloadOf(kind: string, name: string, metadata = {}, image = "shop:1") {
  const labels = { app: name };
  const template = { metadata: { labels }, spec: { containers: [{ name: "app", image }] } };
  return {
    ...objectOf(kind, name, metadata),
    spec: { selector: { matchLabels: labels }, template },
  };
}

/** Defines a kind in the group `shop.example`, whose objects may hold anything. */
export function definitionOf(kind: string) {
  const plural = `${kind.toLowerCase()}s`;
  const schema = {
    openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true },
  };
  return {
    ...objectOf("CustomResourceDefinition", `${plural}.shop.example`),
    apiVersion: "apiextensions.k8s.io/v1",
    spec: {
      group: "shop.example",
      scope: "Namespaced",
      names: { kind, plural },
      versions: [{ name: "v1", served: true, storage: true, schema }],
    },
  };
}

export function customOf(kind: string, name: string, metadata = {}) {
  return { ...objectOf(kind, name, metadata), apiVersion: "shop.example/v1" };
}

export function claimOf(name: string, metadata = {}, volumeName?: string) {
  const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
  return { ...objectOf("PersistentVolumeClaim", name, metadata), spec: { ...spec, volumeName } };
}
