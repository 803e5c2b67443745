import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { alertOf, webhookOf } from "@/lib/testing/alerts";
import { finds, finishes } from "@/lib/testing/answers";
import { stageCrashLoop } from "@/lib/testing/crash-loop";
import {
  claimOf,
  listOf,
  objectOf,
  podOf,
  startCluster,
  workloadOf,
} from "@/lib/testing/kubernetes";
import { test as base, expect } from "../support/fixtures";
import { inspect } from "../support/inspect";
import { runBelay } from "../support/server";
import { approve, comeAlive, runStatus, startRun, visit } from "../support/steps";

const test = base.extend({
  cluster: async ({ folder }, use) => {
    const cluster = await startCluster(join(folder, "cluster"));
    await use(cluster);
    await cluster.stop();
  },
  modelEnv: ({ modelEnv, cluster }, use) => use({ ...modelEnv, ...cluster.env }),
});

test.setTimeout(240_000);

async function fillHostForm(page, folder, kubeContext) {
  const rulesFile = join(folder, "AGENTS.md");
  writeFileSync(rulesFile, "# Rules\n\nNever delete files in /var/db.\n");
  await visit(page, "/settings/hosts/new");
  const form = page.getByRole("group", { name: "Add this machine" });
  await comeAlive(form.locator("[name=name]"));
  for (const [name, value] of Object.entries({ name: "ops", cwd: folder, rulesFile, kubeContext }))
    await form.locator(`[name=${name}]`).fill(value);
  await form.getByRole("button", { name: "Add host" }).click();
  return form;
}

const savedContext = (page) =>
  page.getByRole("group", { name: "ops", exact: true }).getByLabel("Kubernetes context");

test("a context is pinned, and an approved delete removes the objects that were shown", async ({
  belay,
  cluster,
  folder,
  page,
}) => {
  const pod = (name, namespace = "shop") => podOf(name, { namespace, labels: { app: "web" } });
  await cluster.create(
    pod("web-7d4b9c6f5-x2lqp"),
    pod("web-7d4b9c6f5-m8zrt"),
    pod("web-1", "staging"),
    podOf("db-0"),
  );
  await page.goto(belay.server.url);

  const form = await fillHostForm(page, folder, "prd");
  await expect(form.getByRole("alert")).toContainText("has no context prd");
  await inspect(page, "hosts-kubernetes");
  await form.getByLabel("Kubernetes context").fill("prod");
  await form.getByRole("button", { name: "Add host" }).click();
  await expect(savedContext(page)).toHaveValue("prod");

  const card = page.getByRole("article");
  await startRun(
    page,
    "Command",
    "kubectl --context staging delete pods --all",
    "ops (supervised)",
  );
  await expect(card).toContainText("pins the Kubernetes context prod");

  // Only if the built server finds the context in the kubeconfig does a read need no person.
  await startRun(page, "Command", "kubectl get pods", "ops (supervised)");
  await expect(runStatus(page)).toHaveText("Finished");
  await expect(card).toContainText("db-0");

  await startRun(page, "Command", "kubectl delete deployment gone", "ops (supervised)");
  await expect(card).toContainText("Belay cannot tell which objects it would touch");
  await expect(card).toContainText('"gone" not found');
  await inspect(page, "approval-kubernetes-failed");

  await startRun(page, "Command", "kubectl delete pods -l app=web", "ops (supervised)");
  await expect(card.getByRole("heading")).toHaveText("Deletes 2 Pods in shop, in context prod");
  await expect(card.getByRole("row")).toContainText(["Object", "m8zrt", "x2lqp"]);
  await inspect(page, "approval-kubernetes");

  await cluster.create(pod("web-7d4b9c6f5-late"));
  await approve(page, "ops");
  await expect(card).toContainText("it now touches 3 objects, not 2");
  await approve(page, "ops");
  await expect(runStatus(page)).toHaveText("Finished");
  expect(await cluster.kubectl("get pods -A -o name")).toBe("pod/db-0\npod/web-1");
  await inspect(page, "run-kubernetes");
});

test("a card shows the fields that change, and what goes with a namespace", async ({
  belay,
  cluster,
  folder,
  page,
}) => {
  const secret = (word) => ({ ...objectOf("Secret", "db"), stringData: { word } });
  const web = (image, replicas) => {
    const workload = workloadOf("Deployment", "web", {}, image);
    return { ...workload, spec: { ...workload.spec, replicas } };
  };
  await cluster.kubectl("apply -f -", listOf(web("shop:1", 3), secret("tulip")));
  await cluster.create(claimOf("orders"));
  writeFileSync(join(folder, "app.json"), JSON.stringify(listOf(web("shop:2", 1), secret("rose"))));
  await page.goto(belay.server.url);
  await fillHostForm(page, folder, "prod");
  await expect(savedContext(page)).toHaveValue("prod");

  const card = page.getByRole("article");
  await startRun(page, "Command", "kubectl apply -f app.json", "ops (supervised)");
  await expect(card.getByRole("term")).toContainText(["spec.replicas", "[app].image", "data.word"]);
  await expect(card.getByRole("definition")).toContainText(["shop:1", "shop:2", "hidden value"]);
  expect(await page.content()).not.toContain(btoa("tulip"));
  await inspect(page, "approval-kubernetes-fields");

  await startRun(page, "Command", "kubectl delete namespace shop", "ops (supervised)");
  await expect(card.getByRole("heading")).toContainText("and with it 1 PersistentVolumeClaim");
  await expect(card.getByRole("row", { name: "orders" })).toContainText("with Namespace shop");
  await inspect(page, "approval-kubernetes-cascade");
});

test("an alert about a pod brings the cluster's evidence to its incident", async ({
  belay,
  cluster,
  folder,
  ollama,
  page,
}) => {
  const stopKubelet = await stageCrashLoop(cluster);
  try {
    await fillHostForm(page, folder, "prod");
    await expect(savedContext(page)).toHaveValue("prod");
    await visit(page, "/settings/alerts");
    await comeAlive(page.getByLabel("Labels"));
    await page.getByLabel("Labels").fill('alertname="KubePodCrashLooping"');
    await page.getByLabel("Task").fill("look at the pod");
    await page.getByLabel("Host").selectOption({ label: "ops" });
    await page.getByRole("button", { name: "Add rule" }).click();
    await expect(page.getByRole("list", { name: "Alert rules" })).toContainText("On ops");

    ollama.script(finds("The new revision runs out of memory.", ["E3", "E4"]), finishes());
    const key = runBelay(["token", "create", "--data", belay.dataDir, "--role", "agent"]);
    const labels = { alertname: "KubePodCrashLooping", namespace: "shop", pod: "web-b2-x" };
    await fetch(`${belay.server.url}/api/v1/alerts/alertmanager`, {
      method: "POST",
      headers: { authorization: `Bearer ${key.stdout.trim()}`, "content-type": "application/json" },
      body: JSON.stringify(webhookOf([alertOf("a", { labels, annotations: {} })])),
    });
    await visit(page, "/incidents/1");
    const evidence = page.getByRole("list", { name: "Evidence" });
    for (const fact of ["BackOff 12 times", "fatal: out of memory", "shop:2. Larger cache"])
      await expect(evidence).toContainText(fact);
    await inspect(page, "incident-kubernetes");
  } finally {
    stopKubelet();
  }
});
