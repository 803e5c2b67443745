import { type Actor, requireRole } from "@/lib/auth/roles";
import { recordEvent } from "@/lib/db/events";
import type { Store, Tx } from "@/lib/db/store";
import { wake } from "@/lib/jobs/queue";
import { readValue, writeValue } from "./values";

/** The name of whoever paused execution, or null while commands may run. */
export async function pausedBy(tx: Tx): Promise<string | null> {
  return (await readValue(tx, "pause"))?.by ?? null;
}

export async function setPaused(store: Store, actor: Actor, paused: boolean): Promise<void> {
  requireRole(actor, "approver");
  await store.transact(async (tx) => {
    if (paused === ((await pausedBy(tx)) !== null)) return;
    await writeValue(tx, "pause", { by: paused ? actor.name : null });
    await recordEvent(tx, { type: "pause.changed", data: { paused }, by: actor });
    if (!paused) await wake(tx);
  });
}
