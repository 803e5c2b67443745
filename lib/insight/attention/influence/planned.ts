import type { Layout } from "@/lib/agents/planner";
import { BelayError } from "@/lib/base/errors";
import { type EventData, getJson, type Tx } from "@/lib/platform/db";
import type { ChatMessage } from "@/lib/platform/models";
import type { Planned } from "./experiment";

/** The very prompt and answer that a command came from, read from its run's events. */
export async function findPlanned(
  tx: Tx,
  hostId: number,
  stepId: number,
): Promise<Planned & { model: string; window: number }> {
  const step = await tx.step.findFirst({ where: { id: stepId, run: { hostId, kind: "task" } } });
  const proposed =
    step &&
    (await tx.event.findFirst({
      where: { runId: step.runId, stepId, type: "step.proposed", actorKind: "model" },
    }));
  if (!proposed) throw new BelayError("not_found", "No model planned that command.");

  async function latest<Type extends keyof EventData>(type: Type): Promise<EventData[Type]> {
    const where = { type, runId: proposed?.runId, seq: { lt: proposed?.seq } };
    const event = await tx.event.findFirstOrThrow({ where, orderBy: { seq: "desc" } });
    return event.data as EventData[Type];
  }
  const { model, promptDigest } = await latest("model.started");
  const { replyDigest } = await latest("model.answered");
  const { layoutDigest } = await latest("prompt.packed");
  return {
    model,
    window: (await getJson<Layout>(tx, layoutDigest)).window,
    messages: await getJson<ChatMessage[]>(tx, promptDigest),
    action: (await getJson<{ action: string }>(tx, replyDigest)).action,
    command: step.command,
  };
}
