import { maskCommand, maskText, maskUntrusted } from "@/lib/engine/secrets";
import { toPlaces } from "@/lib/operations/runs";
import type { HookCall, Tx } from "@/lib/platform/db";
import type { HookRequest } from "./call";
import { seeSession } from "./session";

/** An agent that asks again for the same command does so in a new call, whose result is the one that counts. */
export async function linkCall(tx: Tx, runId: number, call: HookRequest): Promise<void> {
  const run = await tx.run.findUniqueOrThrow({ where: { id: runId }, select: { keyName: true } });
  const calledAt = new Date();
  const sessionId = await seeSession(tx, call, run.keyName, calledAt);
  const data = { ...describeCall(call, maskCommand(call.command).secrets), sessionId, calledAt };
  await tx.hookCall.update({ where: { runId }, data });
}

export function describeCall(
  { callId, tool, intent, machine, places }: HookRequest,
  secrets: string[],
): Partial<Pick<HookCall, "callId" | "tool" | "intent" | "places">> {
  return {
    callId,
    tool,
    intent: intent ? maskText(maskUntrusted(intent), secrets) : undefined,
    places: toPlaces([machine, ...places.map((place) => maskText(place, secrets))]),
  };
}
