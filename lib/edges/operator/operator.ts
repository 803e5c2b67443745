import { createAdmission } from "@/lib/operations/cluster";
import type { Context } from "@/lib/platform/context";
import { startChore, type Worker } from "@/lib/platform/jobs";
import { onRulesInForce } from "@/lib/policy/rulebook";
import { certificateToServe, renewCertificates } from "./certificates";
import type { Cluster } from "./cluster";
import { admissionPathOf, register, serviceNameOf } from "./registration";
import { answerReview } from "./review";
import { type Governed, syncRuleSets } from "./rule-sets";
import { syncTasks } from "./tasks";
import { serveWebhook } from "./webhook";

export interface OperatorOptions {
  /** What the rules call this cluster. */
  context: string;
  host: string;
  webhookPort: number;
}

/** Watches start a round at once. This one mends what no watch reports, such as an edited webhook. */
const RESYNC_MS = 10_000;

/** Each round reads what is wanted and makes it so. A round that fails is logged, and the next one tries again. */
export async function startOperator(
  ctx: Context,
  cluster: Cluster,
  options: OperatorOptions,
): Promise<Worker> {
  const { namespace } = cluster;
  const renew = (): ReturnType<typeof renewCertificates> =>
    renewCertificates(ctx.config.dataDir, serviceNameOf(namespace));
  // Replicas take turns, so each reads the cluster after the last one has written.
  const alone = <T>(work: () => Promise<T>): Promise<T> =>
    ctx.peers ? ctx.peers.exclusively("operator", work) : work();

  const path = admissionPathOf(ctx.config.secret);
  let governed: Governed | undefined;
  const admission = createAdmission(ctx);
  const webhook = await serveWebhook({
    ...options,
    path,
    certificate: certificateToServe(await alone(renew)),
    isReady: () => governed !== undefined,
    answer: (review) => answerReview(review, { ...options, namespace, governed, admission }),
  });

  const rules = startChore(ctx, {
    everyMs: RESYNC_MS,
    round: () =>
      alone(async () => {
        const certificates = await renew();
        await syncRuleSets(ctx, cluster, async (now) => {
          governed = now;
          await register(cluster, [...now.keys()], { certificates, path });
          webhook.serve(certificateToServe(certificates));
        });
      }),
  });
  const watchedTasks = cluster.watch("tasks", () => tasks.again());
  const tasks = startChore(ctx, {
    everyMs: RESYNC_MS,
    followsChanges: true,
    round: () => syncTasks(ctx, cluster, watchedTasks.list()),
  });
  const watches = [
    watchedTasks,
    cluster.watch("rulesets", rules.again),
    cluster.watch("configmaps", rules.again),
  ];
  const unsubscribe = onRulesInForce(ctx, rules.again);

  return {
    async stop() {
      unsubscribe();
      await Promise.all([...watches, rules, tasks, webhook].map((it) => it.stop()));
      await admission.stop();
    },
  };
}
