import { z } from "zod";
import { BelayError, parseInput, rowId } from "@/lib/base";
import { recordEvent, type Store } from "@/lib/platform/db";
import { type Actor, requireRole } from "@/lib/team/auth";
import { messageOfEmergency, UNANSWERED } from "@/lib/team/notifications";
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
