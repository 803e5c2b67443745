// Holds each preview against what its command then does, on a cluster whose controllers run.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { listWaiting } from "@/lib/insight/views";
import { approve } from "@/lib/operations/approvals";
import { changeHost } from "@/lib/policy/hosts";
import { serveApi } from "@/lib/testing/api";
import { openBelay } from "@/lib/testing/belay";
import { block } from "@/lib/testing/guard";
import { agentMachine } from "@/lib/testing/hook";
import {
  claimOf,
  customOf,
  definitionOf,
  listOf,
  objectOf,
  podOf,
  startCluster,
  type TestCluster,
  workloadOf,
} from "@/lib/testing/kubernetes";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { compareFields } from "./field-changes";

vi.setConfig({ testTimeout: 240_000 });
const PATIENTLY = { timeout: 60_000, interval: 500 };
const TYPES = "ns,crd,pv,pvc,po,cm,secret,svc,deploy,rs,sts,controllerrevisions";
const KUBERC = `apiVersion: kubectl.config.k8s.io/v1beta1
kind: Preference
aliases: [{ name: tidy, command: delete, prependArgs: [configmap] }]
defaults: [{ command: delete, options: [{ name: namespace, default: shop }] },
           { command: get, options: [{ name: selector, default: a=b }] }]`;
const folder = mkdtempSync(join(tmpdir(), "belay-cluster-"));
let cluster: TestCluster;

beforeAll(async () => {
  cluster = await startCluster(folder);
  await cluster.create(definitionOf("Cart"));
  cluster.startControllers(
    ...["garbagecollector", "namespace", "persistentvolume-binder"],
    ...["deployment", "replicaset", "statefulset"],
  );
}, 120_000);

beforeEach(() => {
  for (const [name, value] of Object.entries(cluster.env)) vi.stubEnv(name, value);
});

afterAll(async () => {
  await cluster?.stop();
  rmSync(folder, { recursive: true, force: true });
});

const read = async (words) => JSON.parse(await cluster.kubectl(`get ${words} -o json`));
const nameOf = ({ kind, namespace, name }) => `${kind} ${namespace ? `${namespace}/` : ""}${name}`;
const versions = async (types = TYPES) =>
  Object.fromEntries(
    (await read(`${types} -A`)).items.map(({ kind, metadata }) => [
      nameOf({ kind, ...metadata }),
      metadata.resourceVersion,
    ]),
  );

/** The version of every object, once the controllers have nothing left to do. */
async function settled(types = TYPES) {
  let last;
  const isStill = async () =>
    JSON.stringify(last) === JSON.stringify((last = await versions(types)));
  await vi.waitUntil(isStill, { ...PATIENTLY, interval: 1000 });
  return last;
}

async function addWorkload(name, namespace = "shop", kind = "Deployment") {
  await cluster.create(workloadOf(kind, name, { namespace }));
  const pods = () => cluster.kubectl(`get pods -n ${namespace} -l app=${name} -o name`);
  await vi.waitUntil(pods, PATIENTLY);
}

async function addVolume(name, namespace, persistentVolumeReclaimPolicy, metadata = {}) {
  const hostPath = { path: join(folder, name) };
  // Or another test's claim could take the volume first.
  const claimRef = { namespace, name };
  const spec = { accessModes: ["ReadWriteOnce"], capacity: { storage: "1Gi" }, hostPath, claimRef };
  await cluster.create(
    { ...objectOf("PersistentVolume", name), spec: { ...spec, persistentVolumeReclaimPolicy } },
    claimOf(name, { namespace, ...metadata }, name),
  );
  await cluster.kubectl(`wait pvc/${name} -n ${namespace} --for=jsonpath={.status.phase}=Bound`);
}

async function ownedBy(...owners) {
  const objects = await Promise.all(owners.map(read));
  const ownerReferences = objects.map(({ apiVersion, kind, metadata: { name, uid } }) => {
    return { apiVersion, kind, name, uid };
  });
  return { ownerReferences };
}

async function setUp(rules?) {
  const belay = await openBelay();
  const host = await belay.addHost(rules);
  await changeHost(belay.ctx, belay.admin, { ...host, hostId: host.id, kubeContext: "prod" });
  async function ask(words) {
    const id = await belay.command(`kubectl ${words}`, host.id);
    const { assessment } = (await belay.until(id, "waiting")).steps[0];
    return { id, summary: assessment.summary, ...assessment.cluster };
  }
  /** Approves, and gives its result or else why it was asked again. */
  async function run(id) {
    await belay.approve(id);
    const { status, steps } = await belay.until(id, "waiting", "finished", "failed", "stopped");
    return status === "waiting" ? steps[0].approval.why : steps[0].result;
  }
  /** Previews a deletion, runs it, and waits until exactly the objects shown are gone. */
  async function expectDeletes(words, types = TYPES) {
    const before = await settled(types);
    const preview = await ask(words);
    expect(await versions(types)).toEqual(before);
    expect(preview.gaps).toEqual([]);
    expect(await run(preview.id)).toMatchObject({ exitCode: 0 });
    const shown = preview.objects.map(nameOf).sort();
    const goneFrom = (now) => Object.keys(before).filter((it) => !(it in now));
    await expect.poll(async () => goneFrom(await versions()).sort(), PATIENTLY).toEqual(shown);
    expect(goneFrom(await settled()).sort()).toEqual(shown);
    return { ...preview, kinds: preview.objects.map(({ kind }) => kind) };
  }
  const write = (name, ...items) =>
    writeFileSync(join(host.cwd, name), JSON.stringify(listOf(...items)));
  return { ...belay, host, ask, run, expectDeletes, write };
}

test("the fields shown are the fields that then change", async () => {
  const { ask, run, write } = await setUp();
  await addWorkload("web");
  await addWorkload("db", "shop", "StatefulSet");
  await cluster.create(objectOf("Node", "n1"));
  await cluster.kubectl("expose deploy web --port 80");
  await cluster.kubectl("set image sts/db app=shop:2");
  write("web.json", workloadOf("Deployment", "web", { labels: { tier: "front" } }, "shop:3"));
  write("old.json", workloadOf("Deployment", "web"));
  const image = "spec.template.spec.containers[app].image";
  const restartedAt = 'spec.template.metadata.annotations["kubectl.kubernetes.io/restartedAt"]';

  for (const [words, object, path, before, after] of [
    ["set image deploy/web app=shop:2", "deploy/web", image, "shop:1", "shop:2"],
    ["rollout undo deploy/web", "deploy/web", image, "shop:2", "shop:1"],
    ["rollout undo sts/db", "sts/db", image, "shop:2", "shop:1"],
    ["scale deploy web --replicas 2", "deploy/web", "spec.replicas", "1", "2"],
    [`patch deploy web -p '{"spec":{"replicas":3}}'`, "deploy/web", "spec.replicas", "2", "3"],
    ["label deploy web a=b", "deploy/web", "metadata.labels.a", undefined, "b"],
    ["annotate deploy web by=ops", "deploy/web", "metadata.annotations.by", undefined, "ops"],
    ["apply -f web.json", "deploy/web", image, "shop:1", "shop:3"],
    ["replace -f old.json", "deploy/web", "metadata.labels.tier", "front", undefined],
    ["rollout restart deploy/web", "deploy/web", restartedAt, undefined, "(when it runs)"],
    ["rollout pause deploy/web", "deploy/web", "spec.paused", undefined, "true"],
    ["rollout resume deploy/web", "deploy/web", "spec.paused", "true", undefined],
    ["cordon n1", "node/n1", "spec.unschedulable", undefined, "true"],
    ["uncordon node/n1", "node/n1", "spec.unschedulable", "true", undefined],
    [
      `patch svc web -p '{"spec":{"type":"NodePort"}}'`,
      "svc/web",
      "spec.type",
      "ClusterIP",
      "NodePort",
    ],
  ]) {
    const was = await read(object);
    const { id, objects, gaps } = await ask(words);
    const changes = async () => compareFields(was, await read(object), { mask: (it) => it });
    expect([gaps, await changes()], words).toEqual([[], []]);
    expect(objects[0].fields, words).toContainEqual({ path, before, after });
    expect(await run(id), words).toMatchObject({ exitCode: 0 });
    const foretold = objects[0].fields.map((it) =>
      it.after?.startsWith("(") ? { ...it, after: expect.any(String) } : it,
    );
    expect(await changes(), words).toEqual(foretold);
  }
});

test("an approval is bound to the field changes, and not to the status or to other fields", async () => {
  const { ask, run } = await setUp();
  await addWorkload("api");
  const { id } = await ask("scale deploy api --replicas 2");
  await cluster.kubectl("scale deploy api --replicas 4");
  expect(await run(id)).toContain("another change to spec.replicas of Deployment api");
  await cluster.kubectl("delete pods -l app=api");
  await cluster.setStatus("deploy/api", { collisionCount: 1 });
  await cluster.kubectl("annotate deploy api seen=yes");
  expect(await run(id)).toMatchObject({ exitCode: 0 });
});

test("an owner takes along what only it owns, at any depth, unless it orphans it", async () => {
  const { expectDeletes } = await setUp();
  await addWorkload("cache");
  await addWorkload("spare");
  await addVolume("cache", "shop", "Delete", await ownedBy("deploy/cache"));
  await cluster.create(
    objectOf("ConfigMap", "both", await ownedBy("deploy/cache", "deploy/spare")),
  );
  expect((await expectDeletes("delete deploy cache")).kinds).toEqual([
    ...["Deployment", "PersistentVolume", "PersistentVolumeClaim", "Pod", "ReplicaSet"],
  ]);
  expect((await expectDeletes("delete deploy spare --cascade=orphan")).count).toBe(1);
});

test("a namespace takes along all in it, and the volumes that are not retained", async () => {
  const { expectDeletes } = await setUp();
  await cluster.kubectl("create namespace old");
  await addWorkload("app", "old");
  await addVolume("scratch", "old", "Delete");
  await addVolume("ledger", "old", "Retain");
  const { objects, summary } = await expectDeletes("delete namespace old --cascade=orphan");
  expect(objects.filter(({ kind }) => kind === "PersistentVolume")).toMatchObject([
    { name: "scratch", goesWith: "PersistentVolumeClaim scratch" },
  ]);
  expect(summary).toBe(
    "Deletes Namespace old, and with it 1 PersistentVolume, 2 PersistentVolumeClaims and 3 more objects, in context prod",
  );
});

test("a definition takes along its objects in every namespace, and what those own", async () => {
  const { expectDeletes } = await setUp();
  await cluster.create(customOf("Cart", "a"), customOf("Cart", "b", { namespace: "staging" }));
  await cluster.create(objectOf("Secret", "cart", await ownedBy("cart/a")));
  const { kinds } = await expectDeletes("delete crd carts.shop.example", `${TYPES},carts`);
  expect(kinds).toEqual(["CustomResourceDefinition", "Secret", "Cart", "Cart"]);
});

test("new pods and fewer objects need no new approval, but a new claim, workload or secret does", async () => {
  const { ask, run } = await setUp();
  const metadata = { namespace: "busy" };
  await cluster.kubectl("create namespace busy");
  await addWorkload("app", "busy");
  const { id } = await ask("delete namespace busy --wait=false");
  for (const object of [
    claimOf("late", metadata),
    workloadOf("Deployment", "late", metadata),
    podOf("late", metadata),
    objectOf("Secret", "late", metadata),
  ]) {
    await cluster.create(object);
    expect(await run(id)).toContain(`${object.kind} late would now be deleted too`);
  }
  await cluster.kubectl("delete secret late -n busy");
  await cluster.kubectl("scale deploy app -n busy --replicas 3");
  await cluster.kubectl("rollout restart deploy app -n busy");
  await settled();
  expect(await run(id)).toMatchObject({ exitCode: 0 });
});

test("what may not be listed is a gap, and never an empty cascade", async () => {
  const { ask, ctx, admin, host } = await setUp();
  await addWorkload("guarded");
  await cluster.kubectl("create role deployer --verb=get,list,delete --resource=deploy,rs");
  await cluster.kubectl("create rolebinding deployer --role=deployer --user=nobody");
  await changeHost(ctx, admin, { ...host, hostId: host.id, kubeContext: "nobody" });
  expect(await ask("delete deploy guarded")).toMatchObject({
    objects: [{ kind: "Deployment" }, { kind: "ReplicaSet" }],
    gaps: [expect.stringMatching(/^Not all that goes with .* is forbidden/)],
  });
});

test("restrictions meet the objects of a namespace, an owner, a selector and a manifest", async () => {
  const rules = ["deny: delete pvcs", "protect_service: billing", "deny: scale deployments"];
  const { ask, command, ended, host, write } = await setUp(block(...rules, "protect_volume: gold"));
  await cluster.kubectl("create namespace vault");
  await cluster.create(
    claimOf("data", { namespace: "vault" }),
    objectOf("ConfigMap", "parent"),
    workloadOf("Deployment", "billing", { labels: { team: "pay" } }),
    workloadOf("Deployment", "queue"),
  );
  await addVolume("gold", "shop", "Delete", await ownedBy("cm/parent"));
  const queue = workloadOf("Deployment", "queue");
  write("queue.json", { ...queue, spec: { ...queue.spec, replicas: 5 } });

  for (const [words, lines] of Object.entries({
    "delete namespace vault": [2],
    "delete configmap parent": [2, 5],
    "label deploy -l team=pay a=b": [3],
    "apply -f queue.json": [4],
  })) {
    const [{ status, assessment }] = (await ended(await command(`kubectl ${words}`, host.id)))
      .steps;
    expect([status, assessment.reasons.map(({ line }) => line).sort()], words).toEqual([
      "denied",
      lines,
    ]);
  }
  expect((await ask("delete deploy queue")).gaps).toEqual([]);
});

test("a manifest that brings its own namespace or kind is no failure", async () => {
  const { ask, run, write } = await setUp();
  const inBank = objectOf("ConfigMap", "rates", { namespace: "bank" });
  write("late.json", inBank, objectOf("Namespace", "bank"));
  expect((await ask("apply -f late.json")).gaps[0]).toContain('"bank" not found');

  write("loan.json", definitionOf("Loan"), customOf("Loan", "first", { namespace: "shop" }));
  expect(await ask("apply -f loan.json")).toMatchObject({
    objects: [{ kind: "CustomResourceDefinition" }, { kind: "Loan", change: "create" }],
    gaps: [],
    notes: [expect.stringContaining("until it runs again")],
  });
  write("rates.json", objectOf("ConfigMap", "rates"));
  for (const second of ["apply -f rates.json", "create configmap rates"]) {
    const { objects, gaps } = await ask(`create ns bank && kubectl ${second} -n bank`);
    expect([objects.map(nameOf), gaps]).toEqual([["ConfigMap bank/rates", "Namespace bank"], []]);
  }

  write("bank.json", objectOf("Namespace", "bank"), inBank, objectOf("ConfigMap", "link"));
  const before = await settled();
  const { id, objects, gaps } = await ask("apply -f bank.json");
  expect([gaps, await versions()]).toEqual([[], before]);
  expect(await run(id)).toMatchObject({ exitCode: 0 });
  const made = Object.keys(await versions()).filter((it) => !(it in before));
  expect(objects.map(nameOf)).toEqual(made.sort());
});

test("a kuberc changes neither Belay's own runs nor its dry runs", async () => {
  const home = scratchFolder();
  mkdirSync(join(home, ".kube"));
  writeFileSync(join(home, ".kube/kuberc"), KUBERC.replace("default: shop", "default: staging"));
  await cluster.create(...["shop", "staging"].map((namespace) => podOf("twin", { namespace })));
  const { ask, run } = await setUp();
  vi.stubEnv("HOME", home);
  const { id, objects } = await ask("delete pod twin");
  expect(objects.map(nameOf)).toEqual(["Pod shop/twin"]);
  expect(await run(id)).toMatchObject({ exitCode: 0 });
  vi.stubEnv("KUBERC", "off");
  expect(Object.keys(await versions()).filter((it) => it.endsWith("twin"))).toEqual([
    "Pod staging/twin",
  ]);
});

test("a hook previews the call as the agent's kuberc makes it, and that is what then runs", async () => {
  const { ctx, admin } = await openBelay();
  const api = await serveApi(ctx);
  const env = { ...cluster.env, BELAY_URL: api.url, BELAY_KEY: (await api.as("agent")).key };
  const { shell, write } = agentMachine({ rules: block("deny: delete pvcs"), env });
  write("../home/.kube/kuberc", KUBERC);
  for (const namespace of ["shop", "staging"])
    await cluster.create(...["one", "two"].map((it) => objectOf("ConfigMap", it, { namespace })));
  await cluster.create(objectOf("ConfigMap", "holder"));
  await cluster.create(claimOf("held", await ownedBy("cm/holder")));

  // The current context is in staging, and the defaults of `delete` do not hold for its alias.
  for (const [command, object] of [
    ["kubectl delete configmap one", "ConfigMap shop/one"],
    ["kubectl tidy two", "ConfigMap staging/two"],
  ]) {
    const before = await versions("cm");
    expect((await shell(command)).answer).toMatch(/^deny: Still waiting/);
    const [{ step }] = await listWaiting(ctx.db);
    expect(step.assessment.cluster).toMatchObject({ context: "staging", gaps: [] });
    expect(step.assessment.cluster.objects.map(nameOf)).toEqual([object]);
    expect(await versions("cm")).toEqual(before);
    await approve(ctx, admin, { approvalId: step.approval.id, confirmation: "staging" });
    expect(await shell(command)).toMatchObject({ status: 0 });
    const after = await versions("cm");
    expect(Object.keys(before).filter((it) => !(it in after))).toEqual([object]);
  }
  expect((await shell("kubectl delete configmap holder")).answer).toMatch(
    /^deny: .*No command may delete.*AGENTS.md:2/s,
  );
  expect(await listWaiting(ctx.db)).toEqual([]);
});
