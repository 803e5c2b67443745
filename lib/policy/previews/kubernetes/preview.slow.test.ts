import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { addSshHost, changeHost } from "@/lib/policy/hosts";
import { openBelay } from "@/lib/testing/belay";
import {
  listOf,
  objectOf,
  podOf,
  startCluster,
  type TestCluster,
  workloadOf,
} from "@/lib/testing/kubernetes";
import { serveLoopback } from "@/lib/testing/loopback";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { canServeSsh, startSshd } from "@/lib/testing/sshd";

const SECRET = "correct-horse";
const ENCODED = btoa(SECRET);
const folder = mkdtempSync(join(tmpdir(), "belay-cluster-"));
let cluster: TestCluster;

const configMap = (name, data?) => ({
  ...objectOf("ConfigMap", name, { labels: { set: "a" } }),
  data,
});

beforeAll(async () => {
  cluster = await startCluster(folder);
  const labels = { app: "web" };
  await cluster.create(
    objectOf("Node", "n1"),
    podOf("web-1", { labels }, { nodeName: "n1" }),
    podOf("web-2", { labels }),
    workloadOf("Deployment", "web"),
    { ...objectOf("Secret", "db"), stringData: { word: SECRET } },
  );
  const uid = await cluster.kubectl("get deployment web -o jsonpath={.metadata.uid}");
  const ownerReferences = [
    { apiVersion: "apps/v1", kind: "Deployment", name: "web", uid, controller: true },
  ];
  for (const revision of ["1", "2"]) {
    const annotations = { "deployment.kubernetes.io/revision": revision };
    const metadata = { name: `web-r${revision}`, labels, annotations, ownerReferences };
    await cluster.create(workloadOf("ReplicaSet", "web", metadata, `old:${revision}`));
  }
  await cluster.kubectl(
    "apply -f -",
    listOf(configMap("same"), configMap("edited"), configMap("old")),
  );
});

beforeEach(() => {
  for (const [name, value] of Object.entries(cluster.env)) vi.stubEnv(name, value);
});

afterAll(async () => {
  await cluster?.stop();
  rmSync(folder, { recursive: true, force: true });
});

async function setUp(kubeContext = "prod") {
  const belay = await openBelay();
  const host = await belay.addHost();
  const pin = (kubeContext) =>
    changeHost(belay.ctx, belay.admin, { ...host, hostId: host.id, kubeContext });
  await pin(kubeContext);
  async function ask(command, hostId = host.id) {
    const id = await belay.command(command, hostId);
    const { assessment } = (await belay.until(id, "waiting")).steps[0];
    const rows = assessment.cluster.objects.map(({ change, kind, namespace, name }) =>
      [change, kind, [namespace, name].filter(Boolean).join("/")].join(" "),
    );
    return { id, summary: assessment.summary, ...assessment.cluster, rows };
  }
  /** Approves, and returns why it was asked again. */
  async function voided(id) {
    await belay.approve(id);
    return (await belay.pendingApproval(id)).why;
  }
  return { ...belay, host, pin, ask, voided };
}

/** Every write to etcd moves an object's version. */
const versions = () =>
  cluster.kubectl([
    ...["get", "-A", "ns,no,po,cm,secret,sa,svc,deploy,rs,job,hpa"],
    "-o=jsonpath={range .items[*]}{.kind}/{.metadata.name}@{.metadata.resourceVersion} {end}",
  ]);

const WEB = ["change Deployment shop/web"];
const PODS = ["Pod shop/web-1", "Pod shop/web-2"];
const TOUCHES = {
  "delete pods -l app=web --dry-run=none": PODS.map((it) => `delete ${it}`),
  "delete pods --all -A --force --grace-period=0": PODS.map((it) => `delete ${it}`),
  "delete deploy/web secret/db --now --cascade=foreground": [
    "delete Deployment shop/web",
    "delete Secret shop/db",
    "delete ReplicaSet shop/web-r1",
    "delete ReplicaSet shop/web-r2",
  ],
  "delete namespace staging": ["delete Namespace staging"],
  "delete -f app --ignore-not-found": [
    "delete ConfigMap shop/edited",
    "delete ConfigMap shop/same",
  ],
  "apply -f app": ["change ConfigMap shop/edited", "create ConfigMap shop/new"],
  "apply -f app --prune -l set=a": [
    "delete ConfigMap shop/old",
    "change ConfigMap shop/edited",
    "create ConfigMap shop/new",
  ],
  "apply --server-side --force-conflicts -f - < app/edited.json": ["change ConfigMap shop/edited"],
  "replace -f app/edited.json --save-config": ["change ConfigMap shop/edited"],
  "create -f app/new.json": ["create ConfigMap shop/new"],
  "create namespace bank": ["create Namespace bank"],
  "create ns bank": ["create Namespace bank"],
  "create serviceaccount bot": ["create ServiceAccount shop/bot"],
  "create configmap flags --from-literal=a=b": ["create ConfigMap shop/flags"],
  "create secret generic key --from-literal=a=b": ["create Secret shop/key"],
  "create deployment api --image=api:1 -n staging": ["create Deployment staging/api"],
  "create job once --image=api:1": ["create Job shop/once"],
  "expose deployment web --port 80": ["create Service shop/web"],
  "autoscale deployment web --max 3": ["create HorizontalPodAutoscaler shop/web"],
  "scale deployment web --replicas 0": WEB,
  [`patch deployment web -p '{"spec":{"replicas":5}}'`]: WEB,
  [`patch deployment web --subresource=status --type=merge -p '{"status":{"replicas":5}}'`]: WEB,
  "label pods --all tier=front": PODS.map((it) => `change ${it}`),
  "annotate secret db owner=ops": ["change Secret shop/db"],
  "set image deployment/web app=shop:2": WEB,
  "set resources deployment/web --limits=cpu=1": WEB,
  "set env deployment/web -e MODE=safe": WEB,
  "set serviceaccount deployment/web bot": WEB,
  "rollout undo deployment/web": WEB,
  "rollout restart deployment": WEB,
  "rollout pause deployment/web": WEB,
  "rollout resume deployment/web": [],
  "cordon n1": ["change Node n1"],
  "uncordon n1": [],
  "taint node n1 down=yes:NoExecute": ["change Node n1"],
  "drain n1 --force --ignore-daemonsets": ["evict Pod shop/web-1", "change Node n1"],
};

test("every verb lists its objects, and changes none", { timeout: 180_000 }, async () => {
  const { ask, host } = await setUp();
  mkdirSync(join(host.cwd, "app"));
  for (const it of [configMap("same"), configMap("edited", { a: "b" }), configMap("new")])
    writeFileSync(join(host.cwd, "app", `${it.metadata.name}.json`), JSON.stringify(it));
  const before = await versions();
  for (const [words, rows] of Object.entries(TOUCHES))
    expect.soft(await ask(`kubectl ${words}`), words).toMatchObject({ rows, gaps: [] });
  expect(await versions()).toBe(before);
});

test("the summary names the objects only where they are all that it does", async () => {
  const { ask } = await setUp();
  expect((await ask("kubectl delete pods -l app=web")).summary).toBe(
    "Deletes 2 Pods in shop, in context prod",
  );
  expect((await ask("kubectl delete pod web-1; touch done")).summary).toContain("Creates done");
  expect((await ask("kubectl delete deploy web")).summary).toBe(
    "Deletes Deployment web in shop, and with it 2 ReplicaSets, in context prod",
  );
});

test("a dry run that fails is told apart from one that finds nothing", async () => {
  const { ask, pin } = await setUp();
  const failed = (why) => [expect.stringContaining(why)];
  expect(await ask("kubectl delete pods -l app=none")).toMatchObject({ count: 0, gaps: [] });
  expect(await ask("kubectl delete pod web-1 gone --force")).toMatchObject({
    rows: ["delete Pod shop/web-1"],
    gaps: failed('pods "gone" not found'),
  });
  expect(await ask("kubectl label pod web-1 x=y && kubectl delete pods -l x=y")).toMatchObject({
    gaps: failed("may after the calls before it"),
  });
  await pin("nobody");
  expect(await ask("kubectl delete pod web-1")).toMatchObject({
    count: 0,
    gaps: failed("forbidden"),
  });
  await pin("");
  expect(await ask("kubectl delete pod web-1")).toMatchObject({
    count: 0,
    gaps: failed("only on a host that pins"),
  });
});

test("a cluster that is down, and a context that is gone, are named as the cause", async () => {
  const copy = join(folder, "copy");
  const config = readFileSync(cluster.env.KUBECONFIG, "utf8");
  const { url, close } = await serveLoopback(() => undefined);
  await close();
  writeFileSync(copy, config.replace(/https:[^"]+/, url.replace("http", "https")));
  vi.stubEnv("KUBECONFIG", copy);

  const { ask, pin } = await setUp();
  await expect(pin("prd")).rejects.toThrow("has no context prd. It has nobody, prod and staging.");
  expect((await ask("kubectl delete pod web-1")).gaps[0]).toMatch(/cannot be reached.*refused/);
  writeFileSync(copy, config.replace('"prod"', '"renamed"'));
  expect((await ask("kubectl delete pod web-1")).gaps[0]).toContain("has no context prod");
});

test("no Secret's data is stored, whether its dry run works or fails", async () => {
  const { ask, ctx, host } = await setUp();
  const secret = (more) =>
    JSON.stringify({ ...objectOf("Secret", "db"), data: { word: ENCODED }, ...more });
  writeFileSync(join(host.cwd, "good.json"), secret({ stringData: { other: SECRET } }));
  writeFileSync(join(host.cwd, "bad.json"), secret({ immutable: SECRET }));
  expect((await ask("kubectl apply -f good.json")).objects).toMatchObject([
    { name: "db", fields: [{ path: "data.other", after: "[masked]" }] },
  ]);
  expect((await ask("kubectl apply -f bad.json")).gaps[0]).toContain("may quote a Secret");
  const patch = `kubectl patch secret db --type=merge -p '{"immutable":"x"}'`;
  expect((await ask(patch)).gaps[0]).toContain("may quote a Secret");

  const stored = JSON.stringify([await ctx.db.blob.findMany(), await ctx.db.event.findMany()]);
  expect(stored).toContain("may quote a Secret");
  expect(stored).not.toMatch(new RegExp(`${SECRET}|${ENCODED}`));

  const marksWith = async (word) => {
    writeFileSync(join(host.cwd, "good.json"), secret({ stringData: { word } }));
    return (await ask("kubectl apply -f good.json")).marks;
  };
  const marks = await marksWith("one guess");
  expect(marks).toHaveLength(2);
  expect(await marksWith("another")).toEqual(marks);
});

test("an approval is void once the objects or the pin differ, and otherwise runs in the pinned context", async () => {
  const { ask, voided, approve, ended, pin } = await setUp();
  const job = (name, namespace = "shop") => podOf(name, { namespace, labels: { app: "job" } });
  await cluster.create(job("job-1"), job("job-1", "staging"));
  const { id } = await ask("kubectl delete pods -l app=job");

  await cluster.create(job("job-2"));
  expect(await voided(id)).toContain("it now touches 2 objects, not 1");
  await cluster.kubectl("delete pod job-2");
  await cluster.create(job("job-2"));
  expect(await voided(id)).toContain("no longer the same one");
  await pin("staging");
  expect(await voided(id)).toContain("its Kubernetes context changed");
  await pin("prod");
  await voided(id);

  await cluster.kubectl("annotate pod job-1 seen=yes");
  await approve(id);
  expect((await ended(id)).status).toBe("finished");
  const left = "get pods -A -l app=job -o jsonpath={.items[*].metadata.namespace}";
  expect(await cluster.kubectl(left)).toBe("staging");
});

test("what was approved while it could not be listed is asked again once it can", async () => {
  const { ask, voided } = await setUp();
  const { id } = await ask("kubectl delete configmap late");
  await cluster.create(objectOf("ConfigMap", "late"));
  expect(await voided(id)).toContain("can now be listed");
});

test("a program that the guard cannot read gets the pinned context too", async () => {
  const { command, approve, until, ended, host } = await setUp();
  const id = await command(`awk 'BEGIN { system("kubectl config current-context") }'`, host.id);
  // Where it can be rehearsed, it is seen to only read.
  if ((await until(id, "waiting", "finished")).status === "waiting") await approve(id);
  expect((await ended(id)).steps[0].output.trim()).toBe("prod");
});

test.runIf(canServeSsh())("over SSH, the host's own kubectl and kubeconfig are used", async () => {
  const sshd = await startSshd(scratchFolder());
  onTestFinished(sshd.stop);
  const home = dirname(sshd.file(""));
  mkdirSync(join(home, ".kube"));
  for (const name of ["config", "apiserver.crt"])
    writeFileSync(join(home, ".kube", name), readFileSync(join(folder, name)));
  writeFileSync(join(home, ".bashrc"), `export PATH='${cluster.env.PATH}'\n`);
  vi.stubEnv("PATH", sshd.searchPath);

  const { ctx, admin, host, ask, command, approve, ended } = await setUp("");
  const fields = {
    name: "web",
    mode: "supervised",
    address: "web",
    cwd: "~/srv",
    rulesFile: host.rulesFile,
  };
  const add = (kubeContext) =>
    addSshHost(ctx, admin, { ...fields, fingerprint: sshd.fingerprint(), kubeContext });
  await expect(add("prd")).rejects.toThrow("/tmp/.kube/config, has no context prd");
  const remote = await add("prod");
  const read = await ended(await command("kubectl get pods -o name", remote.id));
  expect(read.steps[0].output).toContain("pod/web-1");
  expect((await ask("kubectl delete pod gone --force", remote.id)).gaps[0]).toContain(
    '"gone" not found',
  );

  writeFileSync(sshd.file("far.json"), JSON.stringify(objectOf("ConfigMap", "far")));
  const { id, rows } = await ask("kubectl apply -f far.json", remote.id);
  expect(rows).toEqual(["create ConfigMap shop/far"]);
  await approve(id);
  expect((await ended(id)).status).toBe("finished");
  expect(await cluster.kubectl("get configmap far -o name")).toBe("configmap/far");
  expect(readdirSync(join(home, ".kube")).filter((it) => it.includes("belay"))).toEqual([]);
});
