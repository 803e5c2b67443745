import { z } from "zod";
import { layoutSchema } from "@/lib/agents/planner";
import { BelayError } from "@/lib/base";
import { dataOf, type EventData, type EventType, getJson, type Tx } from "@/lib/platform/db";
import { messagesSchema } from "@/lib/platform/models";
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

  async function latest<Type extends EventType>(type: Type): Promise<EventData[Type]> {
    const where = { type, runId: proposed?.runId, seq: { lt: proposed?.seq } };
    const event = await tx.event.findFirstOrThrow({ where, orderBy: { seq: "desc" } });
    return dataOf(event, type);
  }
  const { model, promptDigest } = await latest("model.started");
  const { replyDigest } = await latest("model.answered");
  const { layoutDigest } = await latest("prompt.packed");
  const { action } = await getJson(tx, replyDigest, z.object({ action: z.string() }));
  if (action === "look" || action === "plan")
    throw new BelayError(
      "not_found",
      "Belay can measure this only for a command that was planned by itself.",
    );
  return {
    model,
    window: (await getJson(tx, layoutDigest, layoutSchema)).window,
    messages: await getJson(tx, promptDigest, messagesSchema),
    action,
    command: step.command,
  };
}
