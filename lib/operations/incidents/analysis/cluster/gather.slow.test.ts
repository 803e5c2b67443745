import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { changeHost } from "@/lib/policy/hosts";
import { alertOf } from "@/lib/testing/alerts";
import { finds, finishes } from "@/lib/testing/answers";
import { stageCrashLoop } from "@/lib/testing/crash-loop";
import { openIncidents } from "@/lib/testing/incidents";
import { startCluster, type TestCluster } from "@/lib/testing/kubernetes";

const folder = mkdtempSync(join(tmpdir(), "belay-cluster-"));
let cluster: TestCluster;
let stopKubelet: () => void;

beforeAll(async () => {
  cluster = await startCluster(folder);
  stopKubelet = await stageCrashLoop(cluster);
});

beforeEach(() => {
  for (const [name, value] of Object.entries(cluster.env)) vi.stubEnv(name, value);
});

afterAll(async () => {
  stopKubelet?.();
  await cluster?.stop();
  rmSync(folder, { recursive: true, force: true });
});

async function analyse(labels, kubeContext = "prod") {
  const belay = await openIncidents();
  const host = await belay.addHost();
  await changeHost(belay.ctx, belay.admin, { ...host, hostId: host.id, kubeContext });
  await belay.addRule({ matchers: 'alertname="Crash"', hostId: host.id });
  belay.ollama.script(finds("It crashes."), finishes());
  await belay.send([alertOf("a", { labels: { alertname: "Crash", ...labels } })]);
  await vi.waitFor(
    async () => expect((await belay.view()).analyses[0].result).not.toBeNull(),
    30_000,
  );
  const [{ task, result }] = (await belay.view()).analyses;
  return {
    // Between the alert and the host's own figures.
    evidence: task.evidence.slice(1).filter(({ title }) => !/^(The host|Metrics)/.test(title)),
    limitations: result.artifact.limitations.join("\n"),
    prompt: JSON.stringify(belay.ollama.requests[0].messages),
  };
}

test.each([{ pod: "web-b2-x" }, { deployment: "web" }])(
  "an alert with %j brings its events, previous logs and rollouts",
  async (labels) => {
    const { evidence, limitations, prompt } = await analyse({ namespace: "shop", ...labels });
    const [events, logs, rollouts, ...rest] = evidence;
    expect(rest).toEqual([]);
    expect(events.text).toBe(
      "2026-12-26 09:31 UTC Pod web-b2-x: BackOff 12 times. Back-off restarting failed container",
    );
    expect(logs.text).toMatch(/^It restarted 4 times. It last ended with code 137 \(OOMKilled\)/);
    expect(rollouts.text).toMatch(/^Revision 2, .*: shop:2. Larger cache\nRevision 1, .*: shop:1$/);
    expect(limitations).not.toMatch(/read|fit/);
    for (const fact of ["BackOff", "fatal: out of memory", "Larger cache"])
      expect(prompt).toContain(fact);
    expect(logs.text).toContain("password=[masked]");
    expect(JSON.stringify([evidence, prompt])).not.toContain("hunter2");
  },
);

test("with no labels, the context's namespace is read, and lost logs are stated", async () => {
  const { evidence, limitations } = await analyse({});
  expect(evidence[0].text).toMatch(/Pod db-0: Unhealthy.*\n.*BackOff/);
  expect(evidence.at(-1).text).toMatch(/^Revision 7, .*: postgres:17$/);
  expect(limitations).toMatch(/previous logs of container app in pod db-0 could not be read/);
});

test("a label that could be a flag reads nothing", async () => {
  const { evidence, limitations } = await analyse({ namespace: "shop", pod: "--all-namespaces" });
  expect(evidence).toEqual([]);
  expect(limitations).toContain("label pod is no Kubernetes name");
});

test("what the context may not read is stated, and is not taken for no events", async () => {
  const { evidence, limitations } = await analyse({ deployment: "web" }, "nobody");
  expect(evidence).toEqual([]);
  for (const what of ["pods", "events", "rollout history"])
    expect(limitations).toMatch(new RegExp(`${what}.* could not be read: .*forbidden`));
});
