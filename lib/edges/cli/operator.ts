import { parseInput, wholeNumber } from "@/lib/base";
import { openCluster, startOperator } from "@/lib/edges/operator";
import { start, type StartOptions } from "./start";

/** `belay start`, with the cluster's webhook and resources beside it. */
export async function operate(
  options: StartOptions & { context: string; webhookPort: string },
): Promise<void> {
  const webhookPort = parseInput(wholeNumber("--webhook-port", 1, 65_535), options.webhookPort);
  const cluster = await openCluster();
  await start(options, (ctx) => startOperator(ctx, cluster, { ...options, webhookPort }));
}
