import { recordEvent, type Store, type Tx } from "@/lib/platform/db";
import { wake } from "@/lib/platform/jobs";
import { type Actor, requireRole } from "@/lib/team/auth";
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
