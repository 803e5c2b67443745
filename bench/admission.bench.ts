// What the webhook adds to an allowed request at a real API server, under 1,000 statements.
import { spawn } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { CoreV1Api, KubeConfig } from "@kubernetes/client-node";
import { objectOf, startCluster } from "@/lib/testing/kubernetes";
import { AGENT, installOperator, resourceOf } from "@/lib/testing/operator";
import { median, percentile, report, timed } from "./report";

const STATEMENTS = 1000;
const WARM_UP = 50;
const PAIRS = 500;
/** Twenty changes a second, which is far more than an agent makes. */
const PAUSE_MS = 25;

/** All but one kind in six are about a cluster, so that they cannot be skipped. */
const KINDS = [
  (n: number) => `protect_namespace: team-${n}`,
  (n: number) => `protect_service: service-${n}`,
  (n: number) => `deny: delete or update deployments\n  named: app-${n}\n  in: prod`,
  (n: number) => `forbid: kubectl delete job nightly-${n}`,
  (n: number) => `allow: restart deployments\n  named: worker-${n}`,
  (n: number) => `protect: /srv/data-${n}`,
];

function writeRules(): string {
  const first = ["environment: prod\n  contexts: in-cluster"];
  const last = ["allow: update configmaps"];
  const others = Array.from({ length: STATEMENTS - 2 }, (_, n) => KINDS[n % KINDS.length]?.(n));
  return `# Rules\n\n\`\`\`belay\n${[...first, ...others, ...last].map((it) => `- ${it}\n`).join("")}\`\`\`\n`;
}

function changerAs(kubeconfig: string, namespace: string = "shop"): () => Promise<unknown> {
  const config = new KubeConfig();
  config.loadFromFile(kubeconfig);
  const api = config.makeApiClient(CoreV1Api);
  return () => {
    const body = [{ op: "add", path: "/data", value: { at: String(performance.now()) } }];
    return api.patchNamespacedConfigMap({ namespace, name: "settings", body });
  };
}

const folder = mkdtempSync(join(tmpdir(), "belay-"));
const cluster = await startCluster(join(folder, "cluster"));
const { kubeconfigs, apply, until } = await installOperator(cluster, folder);
const operator = spawn(
  process.execPath,
  ["bin/belay.mjs", "operator", "--no-model", "--data", join(folder, "data")],
  {
    env: { ...process.env, KUBECONFIG: kubeconfigs.operator },
    stdio: ["ignore", "ignore", "inherit"],
  },
);
try {
  await cluster.kubectl("create namespace team-0");
  for (const namespace of ["shop", "team-0"])
    await cluster.kubectl(
      `create --namespace=${namespace} -f -`,
      objectOf("ConfigMap", "settings"),
    );
  await apply(resourceOf("RuleSet", "large", { rules: writeRules(), serviceAccounts: [AGENT] }));
  const { enforcedCount } = await until("ruleset/large", "InForce");
  await setTimeout(2000);
  const isGoverned = await changerAs(kubeconfigs.agent, "team-0")().then(
    () => false,
    (error) => /protect_namespace/.test(error),
  );
  if (!isGoverned) throw new Error("The webhook is not being asked.");

  const [governed, free] = [changerAs(kubeconfigs.agent), changerAs(kubeconfigs.other)];
  const [own, plain]: [number[], number[]] = [[], []];
  for (let pair = 0; pair < WARM_UP + PAIRS; pair += 1) {
    for (const [times, change] of [
      [own, governed],
      [plain, free],
    ] as const) {
      const time = await timed(change);
      if (pair >= WARM_UP) times.push(time);
      await setTimeout(PAUSE_MS);
    }
  }
  report([
    { name: "In force", value: enforcedCount, unit: "statements" },
    { name: "A change by an account that is not governed", value: median(plain), unit: "ms" },
    { name: "Added at the median", value: median(own) - median(plain), unit: "ms", target: 10 },
    {
      name: "Added at the 95th percentile",
      value: percentile(own, 0.95) - percentile(plain, 0.95),
      unit: "ms",
    },
  ]);
} finally {
  operator.kill("SIGKILL");
  await cluster.stop();
}
