import { z } from "zod";
import { type Actor, requireRole } from "@/lib/auth/roles";
import { recordEvent } from "@/lib/db/events";
import type { Store } from "@/lib/db/store";
import { BelayError } from "@/lib/errors";
import { parseInput, rowId } from "@/lib/input";
import { messageOfEmergency } from "@/lib/notifications/emergencies";
import { UNANSWERED } from "@/lib/notifications/notify";
import { acknowledge, incidentIdOf } from "./lifecycle";

/** Ends the reminders. One that is about an incident acknowledges that too. */
export async function acknowledgeEmergency(
  store: Store,
  actor: Actor,
  input: unknown,
): Promise<void> {
  requireRole(actor, "approver");
  const { emergencyId: id } = parseInput(z.object({ emergencyId: rowId }), input);
  await store.transact(async (tx) => {
    const where = { id, ...UNANSWERED };
    const { count } = await tx.emergency.updateMany({ where, data: { remindAt: null } });
    if (count === 0) throw new BelayError("conflict", "It is already acknowledged or over.");
    const emergency = await tx.emergency.findUniqueOrThrow({ where: { id } });
    const data = { emergencyId: id, summary: messageOfEmergency(emergency).summary };
    await recordEvent(tx, { type: "emergency.acknowledged", data, by: actor });
    const incidentId = incidentIdOf(emergency.openKey);
    if (incidentId) await acknowledge(tx, incidentId, actor);
  });
}
