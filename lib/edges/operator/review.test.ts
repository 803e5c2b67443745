import { expect, onTestFinished, test } from "vitest";
import { approve, readTally, reject } from "@/lib/operations/approvals";
import { createAdmission } from "@/lib/operations/cluster";
import { loadRun } from "@/lib/operations/runs";
import { saveRuleSet } from "@/lib/policy/hosts";
import { openForEdit, rulesInForce } from "@/lib/policy/rulebook";
import { writeValue } from "@/lib/team/settings";
import { openBelay } from "@/lib/testing/belay";
import { block } from "@/lib/testing/guard";
import { objectOf, podOf, workloadOf } from "@/lib/testing/kubernetes";
import { answerReview } from "./review";

const BOT = "system:serviceaccount:agents:bot";
const RULES = block(
  "environment: staging\n  contexts: east/staging",
  "environment: prod\n  contexts: east",
  "allow: change anything\n  in: staging",
  "protect_namespace: billing",
  "deny: delete pvcs",
  "deny: stop deployments\n  in: prod",
  "deny: read secrets\n  in: prod",
  "allow: restart or scale deployments",
  "forbid: kubectl delete cm",
  "forbid: DROP TABLE",
);

/** As the API server sends it. `path` is such as "pods/exec". */
function sending(operation, path, namespace, name, more = {}) {
  const [resource, subResource] = path.split("/");
  const { kind = "Unused" } = more.oldObject ?? more.object ?? {};
  const request = { uid: "1", operation, kind: { kind }, resource: { group: "", resource } };
  return { ...request, subResource, namespace, name, userInfo: { username: BOT }, ...more };
}
const deleting = (kind, resource, namespace, name = "a") =>
  sending("DELETE", resource, namespace, name, { oldObject: objectOf(kind, name, { uid: "u1" }) });
const web = (spec = {}, image?) => {
  const workload = workloadOf("Deployment", "web", { uid: "u1" }, image);
  return { ...workload, spec: { ...workload.spec, replicas: 3, ...spec } };
};
const updating = (object, oldObject = web(), resource = "deployments") =>
  sending("UPDATE", resource, "shop", object.metadata.name, { object, oldObject });
const scaling = (spec) =>
  updating(
    { ...objectOf("Scale", "web"), spec },
    { ...objectOf("Scale", "web"), spec: { replicas: 3 } },
    "deployments/scale",
  );
const restarted = (at) => {
  const { template } = web().spec;
  const annotations = { "kubectl.kubernetes.io/restartedAt": at };
  return web({ template: { ...template, metadata: { ...template.metadata, annotations } } });
};
const executing = (namespace, command, stdin = false) =>
  sending("CONNECT", "pods/exec", namespace, "db-0", { object: { command, stdin } });

async function openCluster(rules = RULES) {
  const belay = await openBelay();
  const { ctx } = belay;
  const host = await saveRuleSet(ctx, "team", rules);
  const admission = createAdmission(ctx);
  onTestFinished(admission.stop);
  const reviewing = {
    context: "east",
    namespace: "belay",
    governed: new Map([[BOT, host]]),
    admission,
  };
  const send = async (request) => {
    const { allowed, status, warnings } = (await answerReview({ request }, reviewing))!.response;
    const message = status?.message ?? warnings[0] ?? "";
    const verdict = allowed ? "allow" : /It waits at/.test(message) ? "ask" : "deny";
    return { verdict, message, runId: Number(/\/runs\/(\d+)/.exec(message)?.[1]) };
  };
  const sayYes = async (runId) =>
    approve(ctx, belay.admin, {
      approvalId: (await belay.pendingApproval(runId)).id,
      confirmation: "prod",
    });
  return { ...belay, host, admission, send, sayYes };
}

test("each kind of request meets the same statements as a command", async () => {
  const { send } = await openCluster();
  const evicting = (namespace) =>
    sending("CREATE", "pods/eviction", namespace, "a", { object: objectOf("Eviction", "a") });
  const cases = {
    allow: [
      deleting("Pod", "pods", "staging"),
      evicting("staging"),
      scaling({ replicas: 5 }),
      updating(web({ replicas: 5 })),
      updating(restarted("now")),
      updating(web()),
      executing("billing", ["ls", "/tmp"]),
      sending("CREATE", "events", "billing", "a", { object: objectOf("Event", "a") }),
      { ...deleting("Pod", "pods", "billing"), userInfo: { username: "admin" } },
    ],
    ask: [
      deleting("Pod", "pods", "shop"),
      evicting("shop"),
      updating(web({ replicas: 5 }, "shop:2")),
      executing("shop", ["sh"], true),
      executing("staging", ["psql"], true),
      sending("CONNECT", "pods/portforward", "staging", "a", { object: {} }),
      deleting("Namespace", "namespaces", "staging", "staging"),
      deleting("CustomResourceDefinition", "customresourcedefinitions", undefined),
    ],
    deny: [
      deleting("Pod", "pods", "billing"),
      { ...deleting("Pod", "pods", "billing"), name: undefined },
      evicting("billing"),
      deleting("Namespace", "namespaces", "billing", "billing"),
      deleting("PersistentVolumeClaim", "persistentvolumeclaims", "staging"),
      deleting("ConfigMap", "configmaps", "staging"),
      scaling({}),
      updating(web({ replicas: 0 }, "shop:2")),
      executing("billing", ["rm", "-r", "/data"]),
      executing("billing", ["sh"], true),
      executing("staging", ["psql", "-c", "drop table orders"]),
      sending("CREATE", "serviceaccounts/token", "shop", "a", {
        object: objectOf("TokenRequest", "a"),
      }),
      deleting("Pod", "pods", "belay"),
      executing("belay", ["ls"]),
      deleting("ClusterRole", "clusterroles", undefined, "belay"),
      deleting(
        "CustomResourceDefinition",
        "customresourcedefinitions",
        undefined,
        "tasks.belay.internal",
      ),
      {
        ...deleting("Pod", "pods", "staging"),
        userInfo: { username: "system:serviceaccount:a:new" },
      },
    ],
  };
  for (const [verdict, requests] of Object.entries(cases))
    for (const request of requests)
      expect.soft(await send(request), JSON.stringify(request)).toMatchObject({ verdict });
  expect((await send(cases.deny[0])).message).toMatch(/line \d+: - protect_namespace: billing/);
});

test("a request meets bans on the commands that could have sent it, and on what it sets off", async () => {
  const { send } = await openCluster(
    block(
      "environment: prod\n  contexts: east",
      "allow: change anything\n  in: prod",
      "protect_namespace: billing",
      "forbid: kubectl set image",
      "forbid: kubectl delete --force",
      "deny: update pods\n  in: prod",
    ),
  );
  const tainted = (effect) =>
    updating(
      { ...objectOf("Node", "n"), spec: { taints: [{ key: "k", effect }] } },
      objectOf("Node", "n"),
      "nodes",
    );
  const atOnce = (spec) => ({
    ...deleting("Pod", "pods", "shop"),
    oldObject: podOf("a", {}, spec),
    options: { gracePeriodSeconds: 0 },
  });
  for (const [verdict, request] of [
    ["allow", updating(web({ paused: true }))],
    ["ask", updating(web({}, "shop:2"))],
    ["allow", { ...tainted("NoSchedule"), namespace: undefined }],
    ["ask", { ...tainted("NoExecute"), namespace: undefined }],
    ["allow", atOnce({})],
    ["deny", atOnce({ nodeName: "n" })],
    ["deny", executing("shop", ["sh"], true)],
  ])
    expect.soft(await send(request), JSON.stringify(request)).toMatchObject({ verdict });
});

test("requests take the quorum of the team's agents, and one account cannot fill the queue", async () => {
  const { ctx, send, pendingApproval } = await openCluster();
  await ctx.db.host.update({
    where: { name: "external agents" },
    data: { quorum: 2, highRiskQuorum: 2 },
  });
  const answers = [];
  for (let n = 0; n <= 20; n++) answers.push(await send(deleting("Pod", "pods", "shop", `p${n}`)));
  expect((await readTally(ctx.db, (await pendingApproval(answers[0].runId)).id)).quorum).toBe(2);
  expect(answers[20].message).toContain("This account has 20 open requests");
});

test("an approval passes its own change once, and no other", async () => {
  const { ctx, send, sayYes } = await openCluster();
  const change = updating(web({}, "shop:2"));
  const { runId } = await send(change);
  expect(await send(change)).toMatchObject({ verdict: "ask", runId });
  await sayYes(runId);

  const replaced = { ...web(), metadata: { name: "web", uid: "u2" } };
  for (const other of [updating(web({}, "shop:3")), { ...change, oldObject: replaced }])
    expect((await send(other)).verdict).toBe("ask");
  expect((await send({ ...change, dryRun: true })).message).toContain("This needs a person");
  const twice = await Promise.all([send(change), send(change)]);
  expect(twice.map((it) => it.verdict).sort()).toEqual(["allow", "ask"]);
  expect(await loadRun(ctx.db, runId)).toMatchObject({
    status: "finished",
    requester: { name: "service account agents/bot" },
  });
});

test("a retry is known although the server picks a new name, uid and address, and a secret is never stored", async () => {
  const { ctx, send } = await openCluster(block("protect_namespace: billing"));
  const creating = (resource, object) =>
    sending("CREATE", resource, "shop", object.metadata.name, { object });
  const tries = [
    (n) =>
      creating(
        "pods",
        podOf(
          `job-abcd${n}`,
          { generateName: "job-", uid: `u${n}`, labels: { of: `u${n}` } },
          { volumes: [{ name: `kube-api-access-0000${n}` }] },
        ),
      ),
    (n) =>
      creating("services", { ...objectOf("Service", "web"), spec: { clusterIP: `10.0.0.${n}` } }),
    (n) => updating(restarted(`12:0${n}`)),
  ];
  for (const attempt of tries)
    expect((await send(attempt(1))).runId).toBe((await send(attempt(2))).runId);

  const secret = (word) => creating("secrets", { ...objectOf("Secret", "db"), data: { word } });
  expect((await send(secret("dHVsaXA="))).runId).not.toBe((await send(secret("cm9zZQ=="))).runId);
  const stored = JSON.stringify([await ctx.db.blob.findMany(), await ctx.db.step.findMany()]);
  expect(stored).toContain("data.word");
  expect(stored).not.toContain("dHVsaXA");
});

test("a dry run opens nothing, a rejection is told, and what the rules settle goes on record", async () => {
  const { ctx, admin, admission, send, pendingApproval } = await openCluster();
  const [asked, denied] = [deleting("Pod", "pods", "shop"), deleting("Pod", "pods", "billing")];
  expect((await send({ ...asked, dryRun: true })).verdict).toBe("allow");
  expect((await send({ ...denied, dryRun: true })).verdict).toBe("deny");
  await admission.stop();
  expect(await ctx.db.run.count()).toBe(0);

  const approvalId = (await pendingApproval((await send(asked)).runId)).id;
  await reject(ctx, admin, { approvalId, reason: "It holds a session." });
  for (const told of [await send(asked), await send(asked)])
    expect(told.message).toContain("rejected it: It holds a session.");

  await send(denied);
  await send(deleting("Pod", "pods", "staging"));
  await writeValue(ctx.db, "pause", { by: "Ada" });
  expect((await send(deleting("Pod", "pods", "staging"))).message).toContain("Ada has paused");
  await admission.stop();
  const steps = await ctx.db.step.findMany({ orderBy: { id: "asc" } });
  expect(steps.map((it) => it.status)).toEqual(["rejected", "denied", "released", "cancelled"]);
});

test("a loosening waits, broken rules permit nothing, and the dashboard cannot edit them", async () => {
  const { ctx, admin, host, send } = await openCluster();
  const verdictsUnder = async (text) => {
    await rulesInForce(ctx, host);
    await rulesInForce(ctx, await saveRuleSet(ctx, "team", text));
    const requests = ["billing", "staging"].map((it) => deleting("Pod", "pods", it));
    return [(await send(requests[0])).verdict, (await send(requests[1])).verdict];
  };
  expect(await verdictsUnder(RULES.replace("billing", "other"))).toEqual(["deny", "allow"]);
  expect(await verdictsUnder(block("protec: a"))).toEqual(["deny", "ask"]);
  await expect(openForEdit(ctx, admin, { hostId: host.id, file: host.rulesFile })).rejects.toThrow(
    "Change ruleset/team there",
  );
});
