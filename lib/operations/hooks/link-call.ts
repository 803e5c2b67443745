import type { Tx } from "@/lib/platform/db";
import type { HookRequest } from "./call";

/** An agent that asks again for the same command does so in a new call, whose result is the one that counts. */
export async function linkCall(tx: Tx, runId: number, { callId }: HookRequest): Promise<void> {
  await tx.hookCall.update({ where: { runId }, data: { callId } });
}
