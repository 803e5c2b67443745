import { z } from "zod";
import { BelayError, rowId } from "@/lib/base";
import { recordEvent } from "@/lib/platform/db";
import { forApprover } from "@/lib/team/auth";
import { messageOfEmergency, UNANSWERED } from "@/lib/team/notifications";
import { acknowledge, incidentIdOf } from "./lifecycle";

/** Ends the reminders. One that is about an incident acknowledges that too. */
export const acknowledgeEmergency = forApprover(
  z.object({ emergencyId: rowId }),
  async (tx, actor, { emergencyId: id }) => {
    const where = { id, ...UNANSWERED };
    const { count } = await tx.emergency.updateMany({ where, data: { remindAt: null } });
    if (count === 0) throw new BelayError("conflict", "It is already acknowledged or over.");
    const emergency = await tx.emergency.findUniqueOrThrow({ where: { id } });
    const data = { emergencyId: id, summary: messageOfEmergency(emergency).summary };
    await recordEvent(tx, { type: "emergency.acknowledged", data, by: actor });
    const incidentId = incidentIdOf(emergency.openKey);
    if (incidentId) await acknowledge(tx, incidentId, actor);
  },
);
