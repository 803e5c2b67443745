import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CoreV1Api, KubeConfig } from "@kubernetes/client-node";
import { objectOf, podOf, startCluster, workloadOf } from "@/lib/testing/kubernetes";
import { AGENT, installOperator, resourceOf } from "@/lib/testing/operator";
import { test as base, expect } from "../support/fixtures";
import { inspect } from "../support/inspect";
import { runProgram, startOperator } from "../support/server";
import { approve, comeAlive, createAccount, visit } from "../support/steps";

const RULES = `# Cluster rules

Never delete PVCs.

\`\`\`belay
- environment: staging
  contexts: in-cluster/staging
- protect_namespace: billing
- allow: change anything
  in: staging
\`\`\`
`;

const test = base.extend({
  site: async ({ folder, page }, use) => {
    const cluster = await startCluster(join(folder, "cluster"));
    const installed = await installOperator(cluster, folder);
    const { kubeconfigs, read } = installed;
    const { spec: pod } = (await read("deployment/belay")).spec.template;
    // The manifest's own arguments, under the operator's own account.
    const args = [...pod.containers[0].args.slice(1), "--no-model", "--data", join(folder, "data")];
    const start = () => startOperator(args, { KUBECONFIG: kubeconfigs.operator });
    const site = {
      ...installed,
      cluster,
      pod,
      server: await start(),
      restart: async () => void (site.server = await start()),
      async agent(words, kubeconfig = kubeconfigs.agent) {
        const env = { ...cluster.env, KUBECONFIG: kubeconfig };
        const { stdout, stderr } = await runProgram("kubectl", words.split(" "), { env });
        return stdout + stderr;
      },
    };
    try {
      await expect.poll(site.server.output).toContain("/join/");
      const link = /http:\S+\/join\/[\w-]+/.exec(site.server.output())![0];
      await createAccount(page, link, "First Admin", "admin@example.com");
      await use(site);
    } finally {
      await site.server.stop("SIGKILL");
      await cluster.stop();
    }
  },
});

test.setTimeout(300_000);

const linkIn = (text) => /http:\S+\/runs\/\d+/.exec(text)![0];

test("the cluster holds an agent to its rules, whatever the client, and nobody else", async ({
  site,
  page,
}) => {
  const { cluster, agent, apply, until, kubeconfigs } = site;
  const { kubectl } = cluster;
  await kubectl("create --dry-run=server --namespace=belay -f -", {
    ...objectOf("Pod", "belay"),
    spec: site.pod,
  });
  await kubectl("create namespace billing");
  for (const namespace of ["billing", "staging"])
    for (const name of ["a", "b", "c"])
      await kubectl(`create --namespace=${namespace} -f -`, podOf(name));
  await cluster.create(workloadOf("Deployment", "web"));
  const ruleSet = (rules, serviceAccounts = [AGENT]) =>
    apply(resourceOf("RuleSet", "team", { rules, serviceAccounts }));
  await ruleSet(RULES);
  expect(await until("ruleset/team", "InForce")).toMatchObject({
    version: 1,
    enforced: expect.arrayContaining([expect.objectContaining({ line: 8 })]),
  });
  expect(await kubectl("get rulesets --namespace=belay")).toMatch(/team +True +InForce +1 +4/);

  const cited = "(line 8: - protect_namespace: billing)";
  await expect.poll(() => agent("delete pod a -n billing --dry-run=server")).toContain(cited);
  for (const words of [
    "delete pod a -n billing",
    "exec a -n billing -- rm -r /data",
    "delete --raw /api/v1/namespaces/billing/pods",
    "delete namespace billing",
  ])
    expect(await agent(words), words).toContain(cited);
  const config = new KubeConfig();
  config.loadFromFile(kubeconfigs.agent);
  const client = config.makeApiClient(CoreV1Api);
  const pod = { namespace: "billing", name: "a" };
  await expect(client.deleteNamespacedPod(pod)).rejects.toThrow(cited);
  await expect(
    client.createNamespacedPodEviction({ ...pod, body: { metadata: pod } }),
  ).rejects.toThrow(cited);
  expect(await kubectl("get pods --namespace=billing --output=name")).toBe("pod/a\npod/b\npod/c");

  expect(await agent("delete pod a -n staging")).toContain("deleted");
  expect(await agent("auth can-i get pods")).toBe("yes\n");
  expect(await agent("delete ruleset team -n belay")).toContain("may not change Belay");
  expect(await agent("scale deployment web --replicas=0 --dry-run=server")).toContain(
    "Warning: This needs a person",
  );
  await visit(page, "/approvals");
  await expect(page.getByRole("article")).toHaveCount(0);

  // The server fills in names, addresses and times afresh at each try.
  for (const words of [
    "create job once --image=shop:1",
    "expose deployment web --port=80 --type=NodePort",
    "rollout restart deployment web",
    "scale deployment web --replicas=2",
  ]) {
    const link = linkIn(await agent(words));
    await page.waitForTimeout(1000);
    expect(linkIn(await agent(words)), words).toBe(link);
  }
  const change = "set image deployment web app=shop:2";
  await visit(page, new URL(linkIn(await agent(change))).pathname);
  await expect(page.getByRole("definition")).toContainText(["shop:1", "shop:2"]);
  await inspect(page, "approval-cluster-request");
  await approve(page);
  await expect(page.getByRole("article")).toContainText(
    "It runs when service account agents/bot next asks",
  );
  expect(await agent(change)).toContain("image updated");
  await kubectl("set image deployment web app=shop:1");
  expect(await agent(change)).toContain("It waits at");
  await visit(page, "/approvals");
  await inspect(page, "approvals-cluster");

  await ruleSet(RULES.replace("protect_namespace", "protec_namespace"));
  expect(await until("ruleset/team", "InvalidRules")).toMatchObject({
    version: 1,
    errors: [{ line: 8 }],
  });
  await expect(ruleSet(RULES, [{ ...AGENT, name: "other" }])).rejects.toThrow(
    "cannot free an account",
  );
  await ruleSet(RULES.replace("billing", "payroll"));
  const { link } = await until("ruleset/team", "WaitsForAdmin");
  expect(await agent("delete pod a -n billing")).toContain(cited);
  await visit(page, new URL(link).pathname);
  await inspect(page, "ruleset-pending");
  const accept = page.getByRole("button", { name: /^Accept/ }).first();
  await comeAlive(accept);
  await accept.click();
  expect(await until("ruleset/team", "InForce")).toMatchObject({ version: 2 });
  await visit(page, new URL(linkIn(await agent("delete pod a -n billing"))).pathname);
  await approve(page);
  await expect(page.getByRole("article")).toContainText("next asks");
  expect(await agent("delete pod a -n billing")).toContain('"a" deleted');
  await kubectl("create --namespace=billing -f -", podOf("a"));

  // Applying the manifests again must not empty the webhook.
  await kubectl("apply -f deploy/kubernetes/webhook.yaml");
  await site.server.stop("SIGKILL");
  expect(await agent("delete pod b -n staging")).toContain("failed calling webhook");
  expect(await agent("get pod b -n staging -o name")).toBe("pod/b\n");
  expect(await kubectl("delete pod a --namespace=billing")).toContain("deleted");
  expect(await agent("delete pod b -n billing", kubeconfigs.other)).toContain("deleted");

  rmSync(join(site.kubeconfigs.agent, "../data/cluster/certificates.json"));
  await site.restart();
  await expect.poll(() => agent("delete pod b -n staging")).toContain("deleted");
  await kubectl("delete ruleset team --namespace=belay");
  await expect.poll(() => agent("delete pod c -n billing")).toContain('"c" deleted');
});

test("a RuleSet follows its ConfigMap, and takes no account that it must not", async ({ site }) => {
  const { apply, until } = site;
  const ruleSet = (name, ...serviceAccounts) =>
    apply(resourceOf("RuleSet", name, { configMap: { name: "rules" }, serviceAccounts }));
  await ruleSet("first", AGENT);
  await until("ruleset/first", "ConfigMapMissing");
  await expect.poll(() => site.agent("create configmap a -n staging")).toContain("It waits at");
  await apply({
    ...objectOf("ConfigMap", "rules"),
    data: { "AGENTS.md": `\uFEFF${RULES.replaceAll("\n", "\r\n")}` },
  });
  expect(await until("ruleset/first", "InForce")).toMatchObject({ enforcedCount: 4 });
  expect(await site.agent("create configmap b -n staging")).toContain("created");

  await ruleSet("second", AGENT, { namespace: "belay", name: "belay" });
  expect((await until("ruleset/second", "AccountRefused")).errors).toEqual([
    { message: "agents/bot is already governed by ruleset/first." },
    { message: expect.stringContaining("belay/belay is not governed") },
  ]);

  const other = { ...AGENT, name: "other" };
  await ruleSet("second", AGENT, { namespace: "belay", name: "belay" }, other);
  await until("ruleset/second", "AccountRefused");
  await ruleSet("first", AGENT, other);
  expect((await until("ruleset/first", "AccountRefused")).errors).toEqual([
    { message: "agents/other is already governed by ruleset/second." },
  ]);
  await site.cluster.kubectl("delete validatingwebhookconfiguration belay");
  await until("ruleset/first", "NotRegistered");
});

test("a Task is done once across a kill, and deleting one cancels its run", async ({
  site,
  folder,
  page,
}) => {
  const { apply, until, cluster } = site;
  const log = join(folder, "data/practice/tmp/done.log");
  writeFileSync(log, "");
  const task = (name, host = "practice") =>
    apply(resourceOf("Task", name, { host, command: "echo done >> tmp/done.log" }));
  await task("once");
  const { link, run } = await until("task/once", "AwaitingApproval");

  await site.server.stop("SIGKILL");
  // As if it had died between starting the run and saying so.
  await cluster.kubectl([
    "patch",
    "task/once",
    "--namespace=belay",
    "--subresource=status",
    "--type=merge",
    "-p",
    '{"status":null}',
  ]);
  await site.restart();
  expect(await until("task/once", "AwaitingApproval")).toMatchObject({ link, run });
  await visit(page, new URL(link).pathname);
  await inspect(page, "approval-task");
  await approve(page);
  await until("task/once", "Succeeded");
  // The event follows the status, and a kill between the two would lose it.
  await expect
    .poll(() => cluster.kubectl("events --namespace=belay --for=task/once"))
    .toMatch(/AwaitingApproval.*#approval-[^]*Succeeded/);
  await site.server.stop("SIGKILL");
  await site.restart();

  await task("lost", "nowhere");
  expect((await until("task/lost", "Pending")).conditions[0].message).toContain(
    "No host is named nowhere",
  );
  await task("dropped");
  const dropped = await until("task/dropped", "AwaitingApproval");
  expect([dropped.run, readFileSync(log, "utf8")]).toEqual([run + 1, "done\n"]);
  await cluster.kubectl("delete task dropped --namespace=belay");
  await visit(page, `/runs/${dropped.run}`);
  await expect(page.getByRole("main")).toContainText("Cancelled");
});
